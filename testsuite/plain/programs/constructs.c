/* Constructs, locks and I/O in a program without probes. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 1 << 23, REGIONS = 7, TASKS = 5 };

double text[1024];
static long total;

static __attribute__((noinline)) long chase(const unsigned *ring, double seconds) {
  unsigned at = 0;
  struct timespec now;
  double end = 0, time;
  do {
    for (int i = 0; i < 5000; i++) at = ring[at];
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    time = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    if (end == 0) end = time + seconds;
  } while (time < end);
  return at;
}

static __attribute__((noinline)) long outer(const unsigned *ring) { return chase(ring, 0.2) + 1; }

int main(void) {
  unsigned *ring = malloc(COUNT * sizeof *ring);
  for (unsigned i = 0; i < COUNT; i++) ring[i] = (i * 1664525 + 1013904223) % COUNT;
  for (int round = 0; round < REGIONS; round++) {
#pragma omp parallel for num_threads(2) // @region
    for (int i = 0; i < 1024; i++) text[i] += i;
  }
#pragma omp parallel num_threads(2) // @uneven
  {
#pragma omp master
    total += outer(ring);
#pragma omp barrier
#pragma omp critical // @critical
    total++;
#pragma omp single
    for (int i = 0; i < TASKS; i++) {
#pragma omp task // @task
      text[i]++;
    }
  }
  FILE *file = fopen("/dev/null", "w");
  fwrite(text, 1, sizeof text, file); // @write
  return fclose(file) || total < 0;
}
