// No probe is called inside `simd`, and nothing at all is written into code for a device.
// UNIT: "reason": "on_device: it may run on a device", "functions": 3, "functions_instrumented": 2
double shape(double);

// CHECK-LABEL: void lanes(
// CHECK: #pragma omp simd
// CHECK-NOT: __parlance_{{[a-z_]+}}(
// CHECK: + 0.5;
void lanes(int n, double *a, double **rows) {
#pragma omp simd
  for (int i = 0; i < n; i++) a[i] = shape(rows[i][0]) + 0.5;
}

// CHECK-LABEL: double on_device(
// CHECK-NOT: __parlance_
// CHECK: + 0.5;
#pragma omp declare target
double on_device(double *a, int n) {
  for (int i = 1; i < n; i++) a[0] += a[i];
  return a[0] + 0.5;
}
#pragma omp end declare target

// CHECK-LABEL: void offload(
// CHECK: #pragma omp target teams distribute parallel for
// CHECK-NOT: __parlance_
// CHECK: + 0.5;
void offload(int n, double *a) {
#pragma omp target teams distribute parallel for map(a[:n])
  for (int i = 0; i < n; i++) a[i] = on_device(a, 1) + 0.5;
}
