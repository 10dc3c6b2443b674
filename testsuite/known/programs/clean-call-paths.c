// A sample in clean code has the callers and the loops that probes would have given it.
// also: -O0
// also: portable
// expect: conserved and (array("factors") | marked)
// expect: ask("seconds while main") > 0.9 * ask("seconds while kernel") and ask("seconds while kernel") > 0.5 * ask("seconds while main")
// expect: ask("seconds while kernel and light") / ask("seconds while kernel") | . > 0.05 and . < 0.3
// expect: ask("seconds while kernel and heavy") / ask("seconds while kernel") | . > 0.3 and . < 0.7
// expect: ask("seconds while kernel and recurs") / ask("seconds while kernel") | . > 0.15 and . < 0.5
// expect: ask("seconds while light and heavy") + ask("seconds while heavy and recurs") | is(0)
// expect: loop("steps").seconds > 0.9 * ask("seconds while kernel")
// expect: loop("repeats").seconds > 0.9 * ask("seconds while kernel and heavy")
// expect: [.functions[].name | select(contains("parlance"))] | is([])
#define APART __attribute__((noinline)) static

unsigned long factors[64];
volatile unsigned long sink;
volatile int three = 3;

APART unsigned long kernel(unsigned long x) {
  for (int i = 0; i < 100; i++) x = x * x + factors[x % 64] + 1;
  return x;
}

APART unsigned long light(unsigned long x) { return kernel(x) + 1; }

static inline __attribute__((always_inline)) unsigned long heavy(unsigned long x) {
  for (int i = 0; i < three; i++) x = kernel(x); // @repeats
  return x;
}

APART unsigned long recurs(unsigned long x, int depth) {
  return depth ? recurs(x, depth - 1) * x + sink : kernel(kernel(x)) + 1;
}

int main(void) {
  for (int i = 0; i < 700000; i++) sink = recurs(heavy(light(i)), three); // @steps
}
