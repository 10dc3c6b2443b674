// Inside a nest there are only local counters; the runtime hears of them once, after it.

// CHECK-LABEL: void triad(
// The clean copy is the user's text.
// CHECK-NEXT: {{^}}  for (int i = 0; i < n; i++) a[i] = b[i] + c[i] + 0.5;{{$}}
// CHECK: [[TRIPS:__parlance_c[0-9_]+]]=0;
// CHECK: for (int i = 0; i < n; i++) {++[[TRIPS]];
// CHECK-NOT: __parlance_{{[a-z_]+}}(
// CHECK: + 0.5;
// CHECK: __parlance_put({{[^;]*}}[[TRIPS]])
// CHECK: __parlance_send(
void triad(int n, double *a, double *b, double *c) {
  for (int i = 0; i < n; i++) a[i] = b[i] + c[i] + 0.5;
}

// CHECK-LABEL: void nest(
// CHECK: for (int i
// CHECK-NOT: __parlance_{{[a-z_]+}}(
// CHECK: = 0.5;
// CHECK: __parlance_send(
// CHECK-NOT: __parlance_send(
void nest(int n, double *a, double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
      if (b[j] > 0) a[3 * i + j] = 0.5;
}

double *next_row(void);

// The user's expressions are written once in each copy: the function's clean one, and the loop's two.
// CHECK-LABEL: void once(
// CHECK: next_row()[i] = 1;
// CHECK-NOT: next_row()
// CHECK: __parlance_iterate(
// CHECK: next_row()
// CHECK-NOT: next_row()
// CHECK: else
// CHECK: next_row()[i] = 1;
// CHECK-NOT: next_row()
// CHECK: int end_of_once;
void once(int n) {
  for (int i = 0; i < n; i++) next_row()[i] = 1;
}
int end_of_once;

// CHECK-LABEL: double square(
// CHECK-NOT: __parlance_
// CHECK: int end_of_square;
double square(double x) { return x * x; }
int end_of_square;
