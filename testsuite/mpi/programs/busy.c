// Computes for a fifth of a second of processor time.
#include <time.h>

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 5)
    for (volatile int i = 0; i < 100000; i++) continue;
}
