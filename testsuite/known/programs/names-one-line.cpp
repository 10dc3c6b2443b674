// Functions, lambdas and loops that share a line each get their own time.
// expect: any(.functions[] | select(.name | test("idle")); .self_seconds != 0) | not
// expect: [.functions[] | select(.self_seconds > 0).name] | contains(["busy_inline", "busy::run"])
// expect: [.functions[] | select(.self_seconds > 0).name] | contains(["busy_team", "host::lambda"])
// expect: [.loops[] | select(.function == "two_loops") | .seconds > 0] | is([true, true])
// expect: [.loops[] | select(.function == "short_then_long")] | max_by(.seconds).iterations > 9
// expect: [.constructs[] | select(.function == "two_teams") | .seconds > 0.01] | is([true, true])
// expect: array("first").seconds > 0 and array("second").seconds > 0
// flags: -g0
#include <math.h>

enum { N = 1000, STEPS = 5000000 };
double first[N], second[N];
volatile long few = 9, many = STEPS;

#define APART __attribute__((noinline))
#define SUM(steps)                                                                                 \
  for (long i = 0, n = (steps); i < n; i++) sum = sqrt(sum + i);
#define SWEEP(array)                                                                               \
  for (long i = 1; i < STEPS; i++) (array)[i % N] = sqrt((array)[(i - 1) % N] + i);
#define TEAM _Pragma("omp parallel num_threads(2) firstprivate(sum)")
#define FUNCTIONS(name)                                                                            \
  static inline double name##_inline(double sum) { SUM(many) return sum; }                         \
  APART void name##_team(double sum) {                                                             \
    TEAM { SUM(many) first[0] = sum; }                                                             \
  }                                                                                                \
  struct name {                                                                                    \
    APART static double run(double sum) { SUM(many) return sum; }                                  \
  };
#define ALL                                                                                        \
  FUNCTIONS(idle_before) FUNCTIONS(busy) FUNCTIONS(idle_after)                                     \
  APART double host() {                                                                            \
    return [](double sum) APART { SUM(many) return sum; }(few);                                    \
  }                                                                                                \
  APART void two_loops() { SWEEP(first) SWEEP(second) }                                            \
  APART double short_then_long(double sum) { SUM(few) SUM(many) return sum; }                      \
  APART void two_teams(double sum) {                                                               \
    TEAM { SUM(many) first[0] = sum; }                                                             \
    TEAM { SUM(many) second[0] = sum; }                                                            \
  }
ALL

int main() {
  busy_team(few);
  two_loops();
  two_teams(few);
  return busy_inline(few) + busy::run(few) + host() + short_then_long(few) < 0;
}
