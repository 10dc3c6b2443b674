/* One routine, called from one place, works on the members of one symbol in turn. */
#include <fcntl.h>
#include <unistd.h>

enum { N = 1 << 20, FEW = 1000, SOME = 16 };

struct {
  double often[N], seldom[N], idle[N];
} state;

struct {
  long step;
  double left[SOME], right[SOME], rows[FEW], tail[FEW];
} edges;

__attribute__((noipa)) static void stir(double *values) {
  for (long i = 0; i < N; i++) values[i * 4099 % N] += 1;
}

__attribute__((noipa)) static void put(int file, const void *bytes, size_t size) {
  if (write(file, bytes, size) != (ssize_t)size) _exit(1);
}

int main(void) {
  double *volatile turns[] = {state.often, state.often, state.often, state.seldom};
  for (volatile int turn = 0; turn < 200; turn++) {
#pragma omp parallel num_threads(2)
#pragma omp master
    stir(turns[turn % 4]);
  }
  int file = open("/dev/null", O_WRONLY);
  double *volatile ends[] = {&edges.left[SOME - 1], edges.right, edges.right};
  for (volatile int turn = 0; turn < 30; turn++) put(file, ends[turn % 3], sizeof(double));
  put(file, &edges, sizeof edges);
  for (int i = 0; i < FEW; i++) put(file, &edges.rows[i], sizeof(double));
}
