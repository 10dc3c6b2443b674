// Nothing follows a tail call. The program recurses far deeper than any stack would let it.
int steps[4];
int odd(long n);
void ping(long n);

// CHECK-LABEL: int even(long n) {
// CHECK: return {{.*}}odd(n - 1){{[ )]*}};
__attribute__((noinline)) int even(long n) {
  for (int i = 0; i < 2; i++) steps[i]++;
  if (n == 0) return 1;
  return odd(n - 1);
}

// CHECK-LABEL: int odd(long n) {
// CHECK: return {{.*}}even(n - 1){{[ )]*}};
__attribute__((noinline)) int odd(long n) { return n == 0 ? 0 : even(n - 1); }

__attribute__((noinline)) void pong(long n) {
  steps[2]++;
  ping(n - 1);
}

__attribute__((noinline)) void ping(long n) {
  steps[3]++;
  if (n > 0) pong(n);
}

int main(void) {
  ping(5000000);
  return !even(5000000);
}
