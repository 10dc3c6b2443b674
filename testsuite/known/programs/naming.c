// Names survive macros, globals set by helpers, aggregates, offsets, growth and nested calls.
// expect: instrumented
#define _GNU_SOURCE
#include <malloc.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define NEW(type, n) ((type *)checked((n) * sizeof(type), #type))
#define ALLOCATE(p, n) do { void *raw_ = malloc((n) * sizeof *(p)); if (!raw_) abort(); (p) = raw_; } while (0)
#define FILL(p, n) for (int i = 0; i < (n); i++) (p)[i] = i

struct vec { int n; double *at; };
struct model { struct vec u, v; int *tags; };
struct list { int *item, count, room; };
static double *global_field;

static void *must(void *p) { if (!p) abort(); return p; }
static void *checked(size_t bytes, const char *what) { return what ? must(malloc(bytes)) : NULL; }
static void *aligned(size_t bytes) {
  char *raw = malloc(bytes + 64 + sizeof(void *));
  uintptr_t at = ((uintptr_t)raw + sizeof(void *) + 63) & ~(uintptr_t)63;
  return (void *)at;
}
static void *zeroed(size_t bytes) { void *p; if (posix_memalign(&p, 64, bytes)) abort(); return p; }
static int get(double **out, int n) { return !(*out = NEW(double, n)); }
static struct vec vec_new(int n) { struct vec v; v.n = n; v.at = NEW(double, n); return v; }
static struct vec vec_literal(int n) { return (struct vec){n, malloc(n * sizeof(double))}; }
static void model_init(struct model *m) { m->u = vec_new(10); m->v = vec_new(20); m->tags = NEW(int, 30); }
static double **matrix(int rows, int columns) {
  double **m = malloc(rows * sizeof *m), *cells = malloc(rows * columns * sizeof *cells);
  for (int i = 0; i < rows; i++) m[i] = cells + i * columns;
  return m;
}
static double *one_based(int n) { double *v = malloc(n * sizeof *v); return v - 1; }
static void append(struct list *l, int value) {
  if (l->count == l->room) {
    int *grown = realloc(l->item, (l->room = 2 * l->room + 1) * sizeof *grown);
    if (!grown) abort();
    l->item = grown;
  }
  l->item[l->count++] = value;
}
static void set_up(void) { global_field = NEW(double, 11); }

int main(void) {
  // expect: moves("by_macro"; 0; 48) and moves("by_statement"; 0; 52) and moves("padded"; 0; 56)
  int *by_macro = NEW(int, 12), *by_statement, *padded = aligned(14 * sizeof *padded);
  ALLOCATE(by_statement, 13);
  FILL(by_macro, 12); FILL(by_statement, 13); FILL(padded, 14);
  // expect: moves("wide"; 0; 60) and moves("out"; 0; 128) and moves("global_field"; 0; 88)
  int *wide = zeroed(60);
  double *out;
  if (get(&out, 16)) return 1;
  set_up();
  FILL(wide, 15); FILL(out, 16); FILL(global_field, 11);
  // expect: moves("left.at"; 0; 40) and moves("right.at"; 0; 48)
  // expect: moves("model.u.at"; 0; 80) and moves("model.v.at"; 0; 160) and moves("model.tags"; 0; 120)
  struct vec left = vec_new(5), right = vec_literal(6);
  struct model model;
  model_init(&model);
  FILL(left.at, 5); FILL(right.at, 6); FILL(model.u.at, 10); FILL(model.v.at, 20); FILL(model.tags, 30);
  // expect: moves("a[]"; 0; 96) and moves("b[]"; 0; 160) and moves("shifted"; 0; 40)
  double **a = matrix(3, 4), **b = matrix(4, 5), *shifted = one_based(10);
  for (int r = 0; r < 3; r++) FILL(a[r], 4);
  for (int r = 0; r < 4; r++) FILL(b[r], 5);
  for (int i = 1; i <= 10; i++) if (i % 2) shifted[i] = i;
  // expect: moves("queue.item"; 0; 400) and moves("stack.item"; 0; 40) and size("queue.item"; 4 * 127)
  struct list queue = {0}, stack = {0};
  for (int i = 0; i < 100; i++) append(&queue, i);
  for (int i = 0; i < 10; i++) append(&stack, i);
  // expect: moves("grown"; 0; 4000) and size("grown"; 4096)
  int *grown = NULL;
  for (int i = 0, room = 0; i < 1000; i++) {
    if (i == room) {
      int *bigger = realloc(grown, (room = room ? 2 * room : 8) * sizeof *grown);
      if (!bigger) return 1;
      grown = bigger;
    }
    grown[i] = i;
  }
  // expect: moves("mapped"; 0; 4000) and size("mapped"; 8192) and moves("paged"; 0; 80)
  int *mapped = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int *paged = (int *)memalign(4096, 80);
  FILL(mapped, 1000); FILL(paged, 20);
  // expect: moves("early"; 0; 400) and moves("late"; 0; 200)
  int *early = malloc(400);
  FILL(early, 100);
  free(early);
  int *late = malloc(400);
  FILL(late, 50);
  // expect: moves("pair[]"; 0; 32) and moves("chosen"; 0; 12)
  int *pair[2] = {malloc(16), malloc(16)}, *chosen = late ? NEW(int, 3) : NULL;
  FILL(pair[0], 4); FILL(pair[1], 4); FILL(chosen, 3);
  return 0;
}
