// A loop keeps the counts of the small functions that it calls.
// run: --exact
// also: -O3
// also: portable
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000, MANY = 3000000 };

struct grid { int n; double *cells; };

static double dot(const double *a, const double *b, int n);
double table[N];

static double at(const double *values, int i) { return values[i % N]; }
static double cell(const struct grid *g, int i) { return g->cells[i % g->n]; }
static double lookup(int i) { return table[i % N]; }
static void next(unsigned *seed) { *seed = *seed * 5 + 1; }

static void gather(const double *from, int i, double corner[4]) {
  for (int k = 0; k < 4; k++) corner[k] = at(from, i + k); // @corners
}

static void either(int *odd, int *even, int i) {
  if (i % 3) {
    odd[i % N] = i;
    return;
  }
  even[i % N] += 1;
}

static double *kept;
static void keep(double *where) { where[0] = 1, kept = where; }

static const char *named(const double *values) { return values[0] < 0 ? "" : __func__; }

int main(void) {
  double *weights = calloc(N, sizeof *weights), *other = calloc(N, sizeof *other);
  double *rows = calloc(N, sizeof *rows), *source = calloc(N, sizeof *source);
  double *first = calloc(N, sizeof *first), *second = calloc(N, sizeof *second);
  int *odd = calloc(N, sizeof *odd), *even = calloc(N, sizeof *even);
  struct grid grid = {N, calloc(N, sizeof(double))};
  unsigned seed = 1;
  double sum = 0;

  // expect: moves("weights"; 8 * 3000000; 0) and moves("other"; 16 * 3000000; 0)
  // expect: moves("grid.cells"; 8 * 3000000; 0) and moves("table"; 8 * 3000000; 0)
  // expect: moves("odd"; 0; 4 * 2000000) and moves("even"; 4 * 1000000; 4 * 1000000)
  for (int i = 0; i < MANY; i++) {
    sum += at(weights, i) + at(other, i) + at(other + 0, i + 1) + cell(&grid, i) + lookup(i);
    next(&seed);
    either(odd, even, i);
  }

  // expect: moves("source"; 32 * 3000000; 0) and moves("corner"; 32 * 3000000; 32 * 3000000)
  // expect: moves("rows"; 32 * 3000000; 0)
  // expect: loop("corners") | .entries == 3000000 and .iterations == 12000000
  // expect: loop("dot") | .entries == 3000000 and .iterations == 12000000
  // expect: answers("bytes_read of source while gather"; 32 * 3000000)
  // expect: answers("bytes_read of source while main and at"; 32 * 3000000)
  for (int i = 0; i < MANY; i++) {
    double corner[4];
    gather(source, i, corner);
    sum += dot(corner, &rows[i % 100], 4);
  }

  // An argument that changes its array is left to the callee.
  // expect: moves("first"; 8 * 750; 0) and moves("second"; 8 * 250; 0)
  for (int i = 0; i < N; i++) sum += at(i % 4 ? first : second, i);

  // expect: moves("scratch"; 8 * 1000; 8 * 1000)
  for (int i = 0; i < N; i++) {
    double scratch[2];
    keep(scratch);
    sum += *kept;
  }

  double sign[1];
  sign[0] = 0;
  for (int i = 0; i < N; i++)
    if (named(sign)[5]) return 1;
  printf("%g %u\n", sum, seed);
}

static double dot(const double *a, const double *b, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i]; // @dot
  return sum;
}
