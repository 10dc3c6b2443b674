// Loops of the kinds that compilers vectorise, each on a line of its own.
#include <math.h>

double grid[128][128], next[128][128];
struct field { int n; double *u, *v; };
struct point { float x, y; };

void triad(int n, double *a, const double *b, const double *c) {
  for (int i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
}

int total(int n, const int *v) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += v[i];
  return sum;
}

double dot(int n, const double *a, const double *b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

void stencil(void) {
#pragma omp parallel for
  for (int i = 1; i < 127; i++)
    for (int j = 1; j < 127; j++) next[i][j] = grid[i - 1][j] + grid[i + 1][j] + grid[i][j + 1];
}

void shared_scale(int n, float *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] *= 2;
}

void shared_lanes(int n, float *a, const float *b) {
#pragma omp parallel for simd
  for (int i = 0; i < n; i++) a[i] += b[i];
}

void clamp(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] < 0 ? 0 : a[i];
}

void walk(unsigned char *p, unsigned char *end) {
  while (p != end) *p++ += 1;
}

void members(struct field *f) {
  for (int i = 0; i < f->n; i++) f->u[i] += f->v[i];
}

void rows(int n, double **a, double **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] += b[i][j];
}

void multiply(int n, double c[restrict n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i][j] += a[i][k] * b[k][j];
}

void lengths(int n, float *restrict a, const struct point *p) {
  for (int i = 0; i < n; i++) a[i] = sqrtf(p[i].x * p[i].x + p[i].y * p[i].y);
}

static inline double square(double x) { return x * x; }

void through_helpers(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i] = square(b[i]);
}

static double element(const double *values, int i) { return values[i]; }
static void store(double *values, int i, double value) { values[i] = value; }

void through_accessors(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) store(a, i, 2 * element(b, i));
}
