// A function that Clang cannot parse is left as it is, with a reason, and its neighbours are not.
// only: gcc
// UNIT: "instrumented": true, "reason": "{{.*}}outer: {{.+}}", "functions": 3, "functions_instrumented": 2

// CHECK-LABEL: void before(
// CHECK: __parlance_send(
void before(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK-LABEL: void outer(
// CHECK-NOT: __parlance_
void outer(int n, int *a) {
  int inner(int i) { return a[i] + n; }
  for (int i = 0; i < n; i++) a[i] = inner(i);
}
// CHECK: int end_of_outer;
int end_of_outer;

// CHECK-LABEL: void after(
// CHECK: __parlance_send(
void after(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 1;
}
