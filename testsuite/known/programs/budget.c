// The budget decides how much is counted exactly. What is cold stays exact under any.
// run: --budget 100
// run: --budget 0.01
// run: --budget 0.01 --exact
// So tight a one buys only a rough estimate.
// expect: if .options != "--budget 0.01" then moves("hot"; 8 * 2e6; 0) else array("hot") | marked and ([.bytes_read] | near([8 * 2e6]; 0.25)) end
// expect: moves("cold"; 0; 4 * 20) and runs("cold"; 1; 20) and loop("cold").exact
// A loop that only clean code has run is not said never to have run.
// expect: loop("rare") | [.entries, .iterations, .exact] | . == [null, null, null] or .[0] > 0
static long hot[16];
static int cold[20];
volatile unsigned long sink;

__attribute__((noinline)) static long entry(int index) {
  if (index == 1999990)
    for (int i = 0; i < 50000000; i++) sink = sink * 3 + 1; // @rare
  return hot[index % 16];
}

long (*volatile look_up)(int) = entry;

int main(void) {
  for (int i = 0; i < 2000000; i++) sink = look_up(i);
  for (int i = 0; i < 20; i++) cold[i] = i; // @cold
}
