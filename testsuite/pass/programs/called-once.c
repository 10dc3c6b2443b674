/* Each static function is too large to be inlined, were it called twice. */
extern double values[];
void report(double value);

#define MIX(i) sum = sum * values[i] + values[i + 1] / (sum + values[i + 2])

static double with_calls(double sum) {
  for (int i = 0; i < sum; i++) MIX(i), report(sum), MIX(i + 7), report(sum);
  return MIX(3), report(sum), MIX(6), report(sum), MIX(9);
}

static double without_calls(const double *values, double sum) {
  return MIX(0), MIX(3), MIX(6), MIX(9), MIX(12), MIX(15), MIX(18), MIX(21), MIX(24), MIX(27),
         MIX(30), MIX(33);
}

double run(int n) {
  double sum = with_calls(n);
  for (int i = 0; i < n; i++) sum += without_calls(values + i, sum);
  return sum;
}
