// A combined `parallel for` is split, so that each thread has a place to send its counts from.
int seed;
#pragma omp threadprivate(seed)

// CHECK-LABEL: void plain(
// CHECK: #pragma omp parallel{{$}}
// CHECK: __parlance_c{{[0-9_]+}}=0;
// CHECK: #pragma omp for nowait{{$}}
// CHECK: __parlance_send(
void plain(int n, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK-LABEL: void team_clauses(
// CHECK: #pragma omp parallel if(n > (9)) num_threads(2) shared(a, n) copyin(seed) proc_bind(close){{$}}
// CHECK: #pragma omp for private(t) nowait{{$}}
void team_clauses(int n, double *a) {
  double t;
#pragma omp parallel for if(n > (9)) num_threads(2), default(none) shared(a, n) copyin(seed) proc_bind(close) private(t)
  for (int i = 0; i < n; i++) t = seed, a[i] = t;
}

// CHECK-LABEL: double loop_clauses(
// CHECK: #pragma omp parallel{{$}}
// CHECK: #pragma omp for firstprivate(k) lastprivate(t) reduction(+:sum) schedule(dynamic, 4) collapse(2) ordered nowait{{$}}
double loop_clauses(int n, int k, double *a) {
  double t, sum = 0;
#pragma omp parallel for firstprivate(k) lastprivate(t) reduction(+:sum) schedule(dynamic, 4) collapse(2) ordered
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) t = a[j + k], sum += t;
  return sum + t;
}

// CHECK-LABEL: void lanes(
// CHECK: #pragma omp parallel num_threads(2){{$}}
// CHECK: #pragma omp for simd safelen(8) simdlen(4) aligned(a:32) nowait{{$}}
void lanes(int n, double *a) {
#pragma omp parallel for simd safelen(8) num_threads(2) simdlen(4) aligned(a:32)
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK-LABEL: void cancelled(
// CHECK-NOT: nowait
// CHECK: #pragma omp cancel for
void cancelled(int n, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) {
#pragma omp cancel for
    }
  }
}

// A clause that the table does not know keeps the directive whole.
// CHECK-LABEL: void scanned(
// CHECK: #pragma omp parallel for reduction(inscan
void scanned(int n, int *a, int *b) {
  int sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < n; i++) {
    sum += a[i];
#pragma omp scan inclusive(sum)
    b[i] = sum;
  }
}
