// A loop that ends the program through a function of its own loses no counts silently.
// expect: honest("done"; 0; 4 * 61)
#include <stdlib.h>

int done[100];

static void stop_if(int finished) {
  if (finished) exit(0);
}

int main(void) {
  for (int i = 0; i < 100; i++) {
    done[i] = 1;
    stop_if(i == 60);
  }
  return 1;
}
