// A sampled probe may miss an array altogether. One whose address it cannot have stays exact.
// expect: array("rare") | .exact == false and .bytes_written == 4
// expect: array("guarded") | .exact == false
// expect: moves("apart"; 0; 256)
#include <stdlib.h>

int common[64], rare[64], guarded[64];

__attribute__((noinline)) static int get(const int *v, int i) { return v[i % 64]; }
__attribute__((noinline)) static int late(int i) {
  int sum = 0;
  for (int k = 0; k < 2; k++)
    if (i == 39999999) sum += guarded[k];
  return sum;
}

int (*volatile reader)(const int *, int) = get, (*volatile latecomer)(int) = late;

int main(void) {
  int sum = 0, *apart = malloc(64 * sizeof *apart);
  for (int i = 0; i < 64; i++) apart[i] = i;
  rare[0] = guarded[0] = 0;
  for (int i = 0; i < 40000000; i++) sum += reader(i == 39999999 ? rare : common, i) + latecomer(i);
  return sum;
}
