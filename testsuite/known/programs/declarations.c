// Arrays and accesses behind typedefs, qualifiers, unions, vectors, atomics and old syntax.
// expect: instrumented
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef double vector[3];
typedef float lanes __attribute__((vector_size(16)));
union word { long whole; short part[4]; };
struct block { int cells[10]; };
struct ring { int keys[4]; double weights[4]; struct ring *next; };

vector position[20];
volatile int polled[20];
union word words[20];
lanes packed[20];
struct block blocks[5];
atomic_int counters[4];
int added[4];
long double precise[20];
_Bool seen[20];

static void old_style(v, n) short *v; int n; { while (n--) v[n] = 0; }
static void move(vector v) { v[0] += 1, v[2] = 0; }

static int late_name(int *p, int *q) {
  int x = p[0];
  enum { SECOND = 1 };
  return x + q[SECOND];
}

int main(void) {
  long sum = 0;
  // expect: moves("position"; 8 * 20; 16 * 20) and moves("polled"; 80; 0)
  // expect: moves("words"; 8 * 20; 2 * 20) and moves("packed"; 16 * 20; 16 * 20)
  // expect: moves("precise"; 0; 16 * 20) and moves("seen"; 20; 0)
  for (int i = 0; i < 20; i++) {
    move(position[i]);
    words[i].part[1] = 1;
    sum += polled[i] + words[i].whole + !seen[i];
    packed[i] *= 2;
    precise[i] = i;
  }
  // expect: moves("blocks"; 40; 4 * 50 + 40)
  for (int i = 0; i < 50; i++) blocks[i / 10].cells[i % 10] = 1;
  blocks[0] = blocks[1];
  // expect: moves("counters"; 80; 80) and honest("added"; 80; 80)
  for (int i = 0; i < 20; i++) counters[i % 4]++, __atomic_fetch_add(&added[i % 4], 1, 0);
  // expect: moves("shorts"; 0; 40)
  register short *const shorts = malloc(40);
  old_style(shorts, 20);
  // expect: array("copied").bytes_written >= 3
  char *copied = strdup("abc");
  for (char *c = copied; *c; c++) *c = 'x';
  // expect: array("listed").bytes_read == 4 * 3
  int listed[] = {1, 2, 3};
  for (int i = 0; i < 3; i++) sum += listed[i];
  // expect: moves("local.cells"; 40; 40)
  struct block local;
  for (int i = 0; i < 10; i++) local.cells[i] = i;
  for (int i = 0; i < 10; i++) sum += local.cells[i];
  // expect: moves("ring.keys"; 4; 16) and moves("ring.weights"; 8; 32)
  struct ring ring = {{1, 2}, {3, 4}, &ring};
  sum += ring.keys[1] + ring.weights[1];
  // expect: moves("early"; 4; 0) and moves("late"; 4; 0)
  int *early = calloc(2, sizeof *early), *late = calloc(2, sizeof *late);
  sum += late_name(early, late);
  // expect: moves("maybe"; 0; 40)
  int *maybe = sum > 0 ? malloc(40) : NULL;
  for (int i = 0; i < 10; i++) maybe[i] = 0;
  return 0;
}
