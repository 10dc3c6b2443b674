// Past the budget, the weights of a function's, a loop's and a label's checks multiply.
// run: --budget 10
// run: --exact
// also: -O0
// also: portable
// expect: instrumented
#define APART __attribute__((noinline)) static

enum { N = 64, OFTEN = 3000000 };
int outer[N], middle[N], inner[N], limits[N], retried[N], jumped[N], found[N], skipped[N], tested[N],
    threaded[N], switched[N];
// expect: moves("cold"; 0; 512) and runs("cold"; 1; 64) and loop("cold").exact
long cold[N / 2];
volatile int three = 3, sink;

// Called through a pointer, it keeps the loops around it from counting for it.
static void nothing(void) {}
void (*volatile opaque)(void) = nothing;

// expect: moves_about("outer"; 4 * 1e6; 0) and moves_about("middle"; 4 * 3e6; 0)
// expect: moves_about("inner"; 4 * 9e6; 0)
// expect: runs_about("middle"; 1e6; 3e6) and runs_about("inner"; 3e6; 9e6)
APART int nest(void) {
  int sum = 0;
  for (int i = 0; i < OFTEN / 3; i++) {
    sum += outer[i % N];
    for (int j = 0; j < three; j++) { // @middle
      sum += middle[j];
      for (int k = 0; k < three; k++) { // @inner
        sum += inner[k];
        opaque();
      }
    }
  }
  return sum;
}

// expect: moves_about("limits"; 4 * 4 * 3e6; 0) and runs_about("header"; 3e6; 9e6)
APART void header(void) {
  for (int j = 0; j < limits[j] + three; j++) opaque(); // @header
}

// expect: moves_about("tested"; 4 * 3 * 3e6; 0)
APART void footer(void) {
  int j = 0;
  do opaque();
  while (++j + tested[0] < three);
}

// expect: moves_about("jumped"; 4 * 9e6; 0)
APART int only_jumps(void) {
  int sum = 0, i = 0;
again:
  sum += jumped[i % N];
  if (++i < 3 * OFTEN) goto again;
  return sum;
}

// expect: moves_about("retried"; 4 * 9e6; 0)
APART int jumps_in_loop(void) {
  int sum = 0;
  for (int i = 0; i < OFTEN; i++) {
    int tries = 0;
  retry:
    sum += retried[tries];
    opaque();
    if (++tries < three) goto retry;
  }
  return sum;
}

// Its iterations differ, and only some of them are probed, so these are less sure.
// expect: [array("found").bytes_read, array("skipped").bytes_written] as $seen | [4 * 4 * 3e6, 4 * 2 * 3e6] as $true | if is_exact_run then $seen | is($true) else $seen | near($true; 0.25) end
APART int leaves_early(int how) {
  for (int j = 0;; j++) {
    opaque();
    if (found[j] + j == three) {
      if (how == 0) return j;
      if (how == 1) break;
      goto out;
    }
    if (j == 1) continue;
    skipped[j] = j;
  }
  how++;
out:
  return how;
}

// Too few labels for an interpreter.
// expect: divide_about(array("threaded") | .bytes_read, .bytes_written; [4 * 3e6, 4 * 3e6])
APART int few_labels(void) {
  int sum = 0, i = 0;
  void *volatile next;
reading:
  sum += threaded[i % N];
  next = &&writing;
  goto *next;
writing:
  threaded[i % N] = 0;
  next = ++i < OFTEN ? &&reading : &&done;
  goto *next;
done:
  return sum;
}

// expect: divide_about(array("switched") | .bytes_read, .bytes_written; [4 * 3e6, 4 * 3e6])
APART int dispatches(void) {
  int sum = 0;
  for (int i = 0; i < 2 * OFTEN; i++) switch (i % 2) {
    case 0: sum += switched[i % N]; break;
    default: switched[i % N] = 0, opaque();
    }
  return sum;
}

int main(void) {
  sink = nest() + only_jumps() + jumps_in_loop() + few_labels() + dispatches();
  for (int i = 0; i < OFTEN; i++) header();
  for (int i = 0; i < OFTEN; i++) footer();
  for (int i = 0; i < OFTEN; i++) leaves_early(i % 3);
  for (int i = 0; i < N; i++) cold[i / 2] = i; // @cold
}
