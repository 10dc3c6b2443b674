// A run of known shape: set-up, a main loop that changes its work half way, a second loop, and
// wind-down. Each part runs for a set time, so that the shape is the same on any machine.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { CELLS = 1 << 14, TABLE = 1 << 21 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void) {
  double *table = malloc(TABLE * sizeof *table), *cells = calloc(CELLS, sizeof *cells);
  double *late = calloc(CELLS, sizeof *late), *other = calloc(CELLS, sizeof *other);
  for (int i = 0; i < TABLE; i++) // @fill
    table[i] = sin(i) * cos(i);
  double start = now();
  while (now() - start < 0.5) {     // @main
    for (int i = 0; i < CELLS; i++) // @always
      cells[i] = sqrt(cells[i] + table[i] + 1);
    if (now() - start < 0.3) continue;
    for (int i = 0; i < CELLS; i++) // @late
      late[i] = sqrt(late[i] + sqrt(cells[i]));
  }
  start = now();
  while (now() - start < 0.25)      // @second
    for (int i = 0; i < CELLS; i++) // @other
      other[i] = sqrt(other[i] + late[i]);
  int file = fileno(tmpfile());
  for (int i = 0; i < 50000; i++) // @dump
    if (write(file, &table[i], sizeof *table) < 0) return 1;
  return other[1] < 0;
}
