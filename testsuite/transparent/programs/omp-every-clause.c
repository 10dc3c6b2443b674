// Directives and clauses of OpenMP 4.5 and 5.0, each with its own rule for what may stand inside.
#include <omp.h>
#include <stdio.h>

enum { N = 64 };
static int a[N], b[N], grid[8][8], mine[4], calls;
#pragma omp threadprivate(mine)
#pragma omp declare simd uniform(v) linear(i) notinbranch
static int lane(const int *v, int i) { return v[i] + 1; }
static int bound(void) { return N; }
static int chunk(void) { calls++; return 4; }
static void orphan(int *v) {
#pragma omp for simd aligned(v : 4) safelen(4) nowait
  for (int i = 0; i < N; i++) v[i] += lane(b, i);
#pragma omp barrier
#pragma omp master
  v[0]++;
}

int main(int argc, char **argv) {
  int last = 0, step = 0, sum = 0, both = 1, i, *p, row[8] = {1}, first[2] = {0, N};
#pragma omp parallel for firstprivate(both, row) lastprivate(both, last, i) linear(step : 2) schedule(static, argc) if (argc) proc_bind(spread)
  for (i = 0; i < bound(); i++) a[i] = b[i] = step + row[0], step += 2, last = i, both = 3;
#pragma omp parallel for simd reduction(+ : sum), schedule(simd : static) simdlen(4)
  for (int k = first[0]; k < first[1]; k++) sum += a[k] + lane(b, k);
#pragma omp parallel for simd if (parallel : argc)
  for (p = a; p < a + N; p++) *p += 1;
#pragma omp parallel for ordered schedule(dynamic, chunk()) num_threads(first[0] + 2) default(none) shared(a, sum, calls)
  for (int k = N - 1; k >= 0; k -= 3) {
    if (k % 2) continue;
#pragma omp ordered
    sum = sum * 3 % 1001 + a[k];
  }
#pragma omp parallel for collapse(2) reduction(+ : row[:8])
  for (int y = 0; y < 8; y++) {
    for (int x = 0; x <= y; x++) { row[y] += grid[y][x] = x + y; }
  }
  int run = 0;
#pragma omp parallel for reduction(inscan, + : run)
  for (int k = 0; k < N; k++) {
    run += a[k];
#pragma omp scan inclusive(run)
    b[k] = run;
  }
  mine[1] = 5;
#pragma omp parallel copyin(mine) default(none) shared(a, b, sum, grid) num_threads(2)
  {
    int local[4];
    orphan(a);
#pragma omp single copyprivate(local)
    for (int k = 0; k < 4; k++) local[k] = mine[1] + k;
#pragma omp critical(total) hint(omp_sync_hint_none)
    sum += local[3];
#pragma omp flush(sum)
#pragma omp sections private(local)
    {
      local[0] = lane(a, 1), b[0] = local[0];
#pragma omp section
      { local[1] = 2; b[1] = local[1]; }
    }
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
    {
#pragma omp task in_reduction(+ : sum) final(a[0] > 0) mergeable priority(1) depend(iterator(j = 0 : 2), in : b[j])
      sum += b[1];
#pragma omp taskloop simd num_tasks(2) nogroup
      for (int k = 2; k < N; k++) b[k]++;
#pragma omp taskloop collapse(2)
      for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) grid[y][x] += lane(a, x);
    }
#pragma omp loop
    for (int k = 0; k < N; k++) a[k]++;
  }
#pragma omp parallel sections
  {
    a[1] = lane(a, 2);
#pragma omp section
    for (int k = 8; k < 12; k++) a[k] = lane(b, k);
  }
#pragma omp parallel master taskloop
  for (int k = 0; k < N; k++) b[k] += lane(a, k);
#pragma omp parallel master
#pragma omp parallel num_threads(1)
#pragma omp atomic capture seq_cst
  last = a[last % 2]++;
#pragma omp parallel loop
  for (int k = 0; k < N; k++) b[k]--;
#pragma omp teams distribute parallel for num_teams(1)
  for (int k = 0; k < N; k++) b[k]--;
#pragma omp target data map(a)
  {
#pragma omp target update to(a)
    a[2]++;
  }
  if (argv[0])
#pragma omp simd collapse(2) lastprivate(i)
    for (i = 0; i < 8; i++)
      for (int x = 0; x < 8; x++) {
        grid[i][x]++;
#pragma omp ordered simd
        sum += grid[i][x];
      }
  else
#pragma omp parallel
    ;
  printf("%d %d %d %d %d %d %d %d %d\n", last, step, sum, both, i, row[7], b[N - 1], a[1], calls > 0);
  return 0;
}
