// Byte counts for the usual loop shapes: flat, collapsed, triangular, sparse, guarded, early exit, pointer walk.
// expect: instrumented
// expect: moves("a"; 8 * 1000; 8 * 1000 * 10)
// expect: moves("b"; 8 * 1000 * 10; 8 * 1000)
// expect: array("a").exact and array("a").size_bytes == 8000 and array("a").line == at("a")
// expect: moves("grid"; 8 * 4 * 62 * 62; 8 * 64 * 64)
// expect: moves("next"; 0; 8 * 62 * 62)
// expect: moves("lower"; 8 * 5050; 8 * 5050)
// expect: moves("row"; 4 * (1000 + 1000); 4 * 1001)
// expect: moves("col"; 4 * 3000; 4 * 3000)
// expect: moves("x"; 8 * 3000; 8 * 1000)
// expect: moves("kept"; 0; 4 * 334)
// expect: moves("text"; 701; 1000)
// expect: moves("walk"; 0; 2 * 500)
// expect: loop("triad").iterations == 10000 and loop("triad").entries == 10
// expect: loop("inner").iterations == 3000
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000, G = 64, T = 100 };
double grid[G][G], next[G][G];

int main(void) {
  double *a = malloc(N * sizeof *a); // @a
  double *b = malloc(N * sizeof *b);
  double *x = malloc(N * sizeof *x);
  double *lower = calloc(T * T, sizeof *lower);
  int *row = malloc((N + 1) * sizeof *row);
  int *col = malloc(3 * N * sizeof *col);
  int *kept = malloc(N * sizeof *kept);
  char *text = malloc(N);
  short *walk = malloc(N * sizeof *walk);
  double sum = 0;

  for (int i = 0; i < N; i++) b[i] = i, x[i] = 1, text[i] = i == 700 ? '!' : '.';
  for (int step = 0; step < 10; step++) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) // @triad
      a[i] = 2 * b[i] + step;
  }
#pragma omp parallel for reduction(+ : sum)
  for (int i = N - 1; i >= 0; i--) sum += a[i];

  for (int i = 0; i < G; i++)
    for (int j = 0; j < G; j++) grid[i][j] = i + j;
#pragma omp parallel for collapse(2)
  for (int i = 1; i < G - 1; i++)
    for (int j = 1; j < G - 1; j++)
      next[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;

#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < T; i++)
    for (int j = 0; j <= i; j++) lower[i * T + j] += j;

  for (int i = 0; i <= N; i++) row[i] = 3 * i;
  for (int k = 0; k < 3 * N; k++) col[k] = k * 7 % N;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) {
    int end = row[i + 1];
    for (int k = row[i]; k < end; k++) // @inner
      sum += x[col[k]];
  }

#pragma omp parallel for
  for (int i = 0; i < N; i++)
    if (i % 3 == 0) kept[i] = i;

  int found = 0;
  while (found < N) {
    if (text[found] == '!') break;
    found++;
  }
  for (short *p = walk; p < walk + N; p += 2) *p = 1;

  printf("%.0f %d\n", sum, found);
  return 0;
}
