/* Works in steps until the file `stop` appears, and then says who ran its last loop, what its
 * parameters are, and whether its sums were right. With an argument, a child does it all. */
#include <omp.h>
#include <parlance.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 8, CELLS = 20000, MOST_STEPS = 100000 };

static int owner[ROWS];
static long sums[ROWS];

static void sweep(const int *cells) {
#pragma omp parallel for schedule(runtime)
  for (int row = 0; row < ROWS; row++) {
    long sum = 0;
    for (int i = 0; i < row * CELLS; i++) sum += cells[i % CELLS];
    sums[row] = sum;
    owner[row] = omp_get_thread_num();
  }
}

static void refill(int *spare, int value) {
  for (int i = 0; i < CELLS; i++) spare[i] = value;
}

static int work(void) {
  int depth = 3, verbose = 0, method = 0, changes = 0, wrong = 0, step;
  long seed = 1;
  double damping = 0.5;
  int *cells = malloc(CELLS * sizeof *cells);
  int *spare = malloc(CELLS * sizeof *spare);
  for (int i = 0; i < CELLS; i++) cells[i] = 1;
  parlance_expose_int("gone", &depth, 0, 1);
  parlance_withdraw("gone");
  parlance_expose_int("depth", &depth, -2, 9);
  parlance_expose_long("seed", &seed, 0, 1L << 40);
  parlance_expose_double("damping", &damping, 0.1, 1);
  parlance_expose_boolean("verbose", &verbose);
  parlance_expose_choice("method", &method, "jacobi|seidel");
  for (step = 0; step < MOST_STEPS && access("stop", F_OK) != 0; step++) {
    if (access("hold", F_OK) != 0) changes += parlance_steering_point();
    sweep(cells);
    refill(spare, step);
    wrong += sums[ROWS - 1] != (ROWS - 1) * CELLS || spare[step % CELLS] != step;
    usleep(3000);
  }
  for (int row = 0; row < ROWS; row++) printf("%d", owner[row]);
  printf(" %d %ld %g %d %d changes=%d wrong=%d\n", depth, seed, damping, verbose, method, changes,
         wrong);
  free(cells);
  free(spare);
  return 0;
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1 && fork()) return wait(NULL) < 0;
  return work();
}
