// Call paths of clean code that keep replacing their blocks still add up to one array's size.
// expect: array("held[]").size_bytes | . > 0.85 * 32 * 1024 and . < 1.15 * 32 * 1024
#include <stdlib.h>

#define APART __attribute__((noinline)) static

enum { BYTES = 1024, EACH = 16 };
volatile int sink;
char *held[2 * EACH];

APART void replace(int i) {
  free(held[i]);
  held[i] = malloc(BYTES);
  held[i][sink] = 1;
}

APART void on_left(int i) { replace(i % EACH), sink = 0; }
APART void on_right(int i) { replace(EACH + i % EACH), sink = 0; }

int main(void) {
  for (int i = 0; i < 1000000; i++) {
    on_left(i);
    on_right(i);
  }
}
