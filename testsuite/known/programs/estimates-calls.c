// Past the budget, a call keeps its weight and its callers, whichever copy it comes from.
// run: --budget 10
// run: --exact
// also: -O0
// also: portable
// expect: instrumented
#include <string.h>

#define APART __attribute__((noinline)) static

enum { N = 64, OFTEN = 3000000 };
int hoisted[N], left[N], right[N], shared[N], tree[N], source[N], target[N], team[N], ends[N];
volatile int three = 3, sink;

static void nothing(void) {}
void (*volatile opaque)(void) = nothing;

static int get(const int *v, int i) { return v[i % N]; }
static int get_two(const int *v, int i) { return get(v, i) + get(v, i + 1); }

// expect: moves_about("hoisted"; 4 * 2 * 9e6; 0)
APART int hoists(void) {
  int sum = 0;
  for (int i = 0; i < 3 * OFTEN; i++) {
    sum += get_two(hoisted, i);
    opaque();
  }
  return sum;
}

// The array changes from call to call, so no loop can count for the callee.
// expect: divide_about(array("left", "right").bytes_read; [4 * 2 * 6e6, 4 * 2 * 3e6])
// expect: answers("bytes_read of left while redirects and get_two"; array("left").bytes_read)
APART int redirects(void) {
  int sum = 0;
  for (int i = 0; i < 3 * OFTEN; i++) sum += get_two(i % 3 ? left : right, i);
  return sum;
}

// expect: moves_about("shared"; 4 * 12e6; 0)
// expect: divide_about(ask("bytes_read while once"), ask("bytes_read while thrice"); [4 * 3e6, 4 * 9e6])
// expect: answers_about("bytes_read of shared while main and alternates and leaf"; 4 * 12e6)
APART int leaf(int i) { return shared[i % N]; }
APART int once(int i) { return leaf(i) + 1; }
static inline __attribute__((always_inline)) int thrice(int i) {
  return leaf(i) + leaf(i + 1) + leaf(i + 2);
}
APART int alternates(void) {
  int sum = 0;
  for (int i = 0; i < OFTEN; i++) sum += once(i) + thrice(i);
  return sum;
}

// expect: moves_about("tree"; 4 * 8388607; 0)
// expect: answers_about("bytes_read of tree while main"; 4 * 8388607)
int descends(int depth) { return tree[depth] + (depth ? descends(depth - 1) ^ descends(depth - 1) : 0); }

// expect: moves_about("source"; 12 * 3e6; 0) and moves_about("target"; 0; 12 * 3e6)
APART void copies(void) {
  int count = three;
  memcpy(target, source, count * sizeof *target);
}

// expect: moves_about("team"; 4 * 12e6; 0) and happens("region"; "parallel for"; 200)
// expect: runs_about("shared_loop"; 200; 12e6)
// expect: answers_about("bytes_read of team while works_together and member"; 4 * 12e6)
APART int member(int i) { return team[i % N]; }
APART int works_together(void) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum) // @region
  for (int i = 0; i < OFTEN / 50; i++) sum += member(i); // @shared_loop
  return sum;
}

// A construct is counted even where its function has no weight.
// expect: happens("section"; "critical"; 300000)
APART void locks(void) {
#pragma omp critical // @section
  ends[0]++;
}

int main(void) {
  sink = hoists() + redirects() + alternates() + descends(19 + three);
  for (int i = 0; i < OFTEN; i++) copies();
  for (int i = 0; i < 200; i++) sink = works_together();
  for (int i = 0; i < OFTEN / 10; i++) locks();
}
