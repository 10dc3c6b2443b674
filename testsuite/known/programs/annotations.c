// What a program declares through parlance.h reaches its teams, and can be asked about.
// expect: instrumented
#include <parlance.h>
#include <stdlib.h>

static void fill(int *v, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) v[i] = i;
}

static void descend(int *v, int depth) {
  unsigned outer = parlance_begin(parlance_declare("script", "calls", "recursive"));
  if (depth) descend(v, depth - 1);
  fill(v, 10);
  parlance_end(outer);
}

int main(void) {
  int *heap = malloc(2000 * sizeof *heap), *low = heap, *high = heap + 1000;
  // expect: array("alpha").line == at("alpha")
  parlance_name_array(low, 4000, "alpha"); // @alpha
  parlance_name_array(high, 4000, "beta");
  // expect: moves("alpha"; 0; 4000 + 400 + 120 + 4) and size("alpha"; 4000) and moves("beta"; 0; 800 + 80)
  // expect: answers("bytes_written while first"; 4000) and answers("bytes_written while second"; 1320)
  parlance_phase("first");
  fill(low, 1000);
  parlance_phase("second");
  // expect: answers("bytes_written while smooth"; 1200) and answers("bytes_written of beta while smooth and fill"; 800)
  unsigned outer = parlance_begin(parlance_declare("script", "evaluates", "smooth"));
  fill(low, 100), fill(high, 200);
  parlance_end(outer);
  // expect: answers("bytes_written while recursive"; 120)
  descend(low, 2);
  parlance_phase(NULL);
  fill(low, 1), fill(high, 20);
  return 0;
}
