// GNU statements and expressions put labels, blocks and declarations where standard C has none.
// flags: -std=gnu11
#include <complex.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned loose __attribute__((aligned(1), may_alias));
union word { float real[2]; unsigned bits[2]; };
struct flexible { int n; short item[]; };

static int interpret(const unsigned char *code) {
  static void *const verbs[] = {&&stop, &&add, &&twice};
  int stack[4] = {0};
  for (;;) {
    goto *verbs[*code++];
  add:
    stack[0] += *code++;
    continue;
  twice:
    stack[0] *= 2;
  }
stop:
  return stack[0];
}

static int find(const int *v, int n, int wanted) {
  __label__ found;
  int at = ({ int i; for (i = 0; i < n; i++) if (v[i] == wanted) goto found; -1; });
  return at;
found:
  return ({ int s = 0; for (int i = 0; i < n; i++) { if (v[i] < 0) return -2; s += v[i]; } s; });
}

static void release(int **p) { free(*p); }
static int sum(int n, ...) {
  va_list list, copy;
  va_start(list, n);
  va_copy(copy, list);
  int total = 0;
  while (n--) total += va_arg(list, int *)[0];
  va_end(copy), va_end(list);
  return total;
}
static int trace(int n, int m[n][n]) { int t = 0; for (int i = 0; i < n; i++) t += i[m][i]; return t; }
static unsigned pun(union word *w, int *i) { w->real[(*i)++] = 1; return w->bits[--*i]; }
static _Bool any(const int *v) { return find(v, 3, 2); }
static void nothing(int *v) { return (void)find(v, 1, 0); }
static struct flexible *make(int n) { return calloc(1, sizeof(struct flexible) + n * sizeof(short)); }
static const char *label(int k) { switch (k) { int unused[200]; case 1 ... 3: unused[k] = k; return &"abcd"[unused[k]]; default: return "?"; } }

int main(int argc, char **argv) {
  __attribute__((cleanup(release))) int *v = calloc(8, sizeof *v);
  _Alignas(16) char bytes[64] = {0};
  double complex z[2] = {1, I};
  atomic_int hits[2] = {0};
  int n = argc + 1, m[n][n], i = 0;
  union word w;
  char *cursor = bytes + 1;
  memset(m, 0, sizeof m);
  for (int k = 0; k < 8; k++) v[k] = k, m[k % n][k % n] += k, atomic_fetch_add(&hits[k & 1], k);
  for (int k = 0; k < 4; k++) *(loose *)(cursor += 4) = k ?: 9;
  __real__ z[i] = 2, __imag__ z[argc] += 2;
  if (argc) for (int k = 0; k < 2; k++) if (v[k]) v[k]++; else v[k]--;
  else while (argv[i]) i++;
  do v[i++] += ((int[]){1, 2, 3})[argc]; while (i < 2);
  __asm__("" : "+r"(v[3]) : "m"(v[4]));
  i = 0;
  nothing(v);
  struct flexible *f = make(3);
  for (struct { int k; short *p; } s = {0, f->item}; s.k < 3; s.k++) *s.p++ = s.k;
  printf("%d %d %d %d %u %d %d %g %d %s %d\n", interpret((const unsigned char[]){1, 4, 2, 0}), find(v, 8, 5),
         sum(2, v + 2, v + 5), trace(n, m), pun(&w, &i), any(v), bytes[5], cimag(z[1]), atomic_load(&hits[1]), label(2), f->item[2]);
  free(f);
  return 0;
}
