// A heap array is named where the programmer keeps it, however it got there.
// also: -O0
// expect: instrumented
#include <stdlib.h>

#define NEW(type, n) ((type *)checked((n) * sizeof(type)))
#define ALLOCATE(p, n) do { (p) = malloc((n) * sizeof *(p)); if (!(p)) abort(); } while (0)

struct list { int *items, count, room; };

static void *checked(size_t bytes) {
  void *block = malloc(bytes);
  if (!block) abort();
  return block;
}
static double *vector(int n) { return NEW(double, n); }
static double *padded(int n) { return vector(n + 2) + 1; }
static int obtain(double **result, int n) { return !(*result = vector(n)); }
static void obtain_two(double **a, double **b) { obtain(a, 10), obtain(b, 20); }

static double **matrix(int rows, int columns) {
  double **m = NEW(double *, rows);
  for (int i = 0; i < rows; i++) m[i] = vector(columns);
  return m;
}

static void append(struct list *list, int item) {
  if (list->count == list->room) {
    list->room = list->room ? 2 * list->room : 4;
    int *grown = realloc(list->items, list->room * sizeof *grown);
    if (!grown) abort();
    list->items = grown;
  }
  list->items[list->count++] = item;
}

static void fill(double *v, int n) {
  for (int i = 0; i < n; i++) v[i] = i;
}

double *global, *levels[3];

int main(void) {
  // expect: moves("deep"; 0; 80) and kept("deep"; "deep") and moves("deeper"; 0; 160)
  double *deep = vector(10); // @deep
  double *deeper = padded(20);
  fill(deep, 10), fill(deeper, 20);
  // expect: moves("out"; 0; 240) and moves("near"; 0; 80) and moves("far"; 0; 160)
  double *out, *near, *far;
  obtain(&out, 30), obtain_two(&near, &far);
  fill(out, 30), fill(near, 10), fill(far, 20);
  // expect: moves("global"; 0; 320) and kept("global"; "global")
  ALLOCATE(global, 40); // @global
  fill(global, 40);
  // expect: moves("chained"; 0; 80) and moves("aligned"; 0; 128)
  double *chained, *aligned = aligned_alloc(64, 128);
  if ((chained = calloc(10, 8)) == NULL) return 1;
  fill(chained, 10), fill(aligned, 16);
  // expect: moves("levels[]"; 0; 8 * 70) and size("levels[]"; 8 * 70)
  for (int l = 0; l < 3; l++) levels[l] = vector(10 << l), fill(levels[l], 10 << l);
  // expect: moves("lhs[]"; 0; 8 * 60) and moves("rhs[]"; 8 * 60; 8 * 60)
  // expect: moves("lhs"; 8 * 60; 8 * 6) and size("lhs"; 48)
  double **lhs = matrix(6, 10), **rhs = matrix(6, 10);
  for (int i = 0; i < 6; i++) fill(rhs[i], 10);
  for (int i = 0; i < 6; i++)
    for (int j = 0; j < 10; j++) lhs[i][j] = rhs[i][j];
  // expect: moves("cube[][]"; 0; 8 * 24) and size("cube[][]"; 8 * 24)
  double ***cube = NEW(double **, 2);
  for (int i = 0; i < 2; i++) cube[i] = matrix(3, 4);
  for (int i = 0; i < 24; i++) cube[i / 12][i / 4 % 3][i % 4] = i;
  // expect: moves("growing"; 0; 8 * 100) and size("growing"; 8 * 100)
  double *growing = NULL;
  for (int i = 0; i < 100; i++) {
    if (i % 10 == 0) growing = realloc(growing, (i + 10) * sizeof *growing);
    growing[i] = i;
  }
  // expect: moves("queue.items"; 0; 4 * 100) and moves("stack.items"; 0; 4 * 10)
  struct list queue = {0}, stack = {0};
  for (int i = 0; i < 100; i++) append(&queue, i);
  for (int i = 0; i < 10; i++) append(&stack, i);
  // expect: moves("designated.items"; 0; 4)
  struct list designated = {.room = 8, .items = NEW(int, 8)};
  append(&designated, 1);
  // expect: moves("work"; 0; 8 * 30)
  double *work = vector(30), *slice = work + 10;
  fill(work, 10), fill(slice, 20);
  return 0;
}
