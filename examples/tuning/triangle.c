/* Relaxes a triangular system over and over, until the file named by its argument appears. The last
 * rows are the longest, so that a static schedule leaves the first threads waiting. */
#include <parlance.h>
#include <stdio.h>
#include <unistd.h>

enum { ROWS = 1024, MOST_STEPS = 100000 };

static double matrix[ROWS][ROWS], solution[ROWS], next[ROWS];

static void relax(double damping) {
#pragma omp parallel for schedule(runtime)
  for (int row = 0; row < ROWS; row++) {
    double rest = 1;
    for (int column = 0; column < row; column++) rest -= matrix[row][column] * solution[column];
    next[row] = damping * rest + (1 - damping) * solution[row];
  }
  for (int row = 0; row < ROWS; row++) solution[row] = next[row];
}

int main(int argc, char **argv) {
  const char *stop_file = argc > 1 ? argv[1] : "stop";
  double damping = 0.5;
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < row; column++) matrix[row][column] = 1.0 / (ROWS + row - column);
  parlance_expose_double("damping", &damping, 0.1, 1);
  for (int step = 0; step < MOST_STEPS && access(stop_file, F_OK) != 0; step++) {
    if (parlance_steering_point()) printf("damping is %g from step %d\n", damping, step);
    relax(damping);
  }
  printf("%.6f\n", solution[ROWS - 1]);
  return 0;
}
