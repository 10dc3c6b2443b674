// Prints what it can tell of how its tasks were copied and run.
#include <omp.h>

#include <atomic>
#include <cstdint>
#include <cstdio>

static std::atomic<int> copies, runs, misaligned;

struct Counted {
  Counted() = default;
  Counted(const Counted &) { copies++; }
  alignas(256) char bytes[300] = {1};
};

#define EIGHT(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define MANY(f)                                                                                    \
  EIGHT(f, a) EIGHT(f, b) EIGHT(f, c) EIGHT(f, d) EIGHT(f, e) EIGHT(f, k) EIGHT(f, g) EIGHT(f, h)
#define DECLARE(name) double name = one;
#define ADD(name) name +

static double large_capture(int one) {
  double sum = 0;
  MANY(DECLARE)
#pragma omp taskloop grainsize(1) reduction(+ : sum)
  for (int i = 0; i < 30000; i++) sum += MANY(ADD) 0;
  return sum;
}

static void copied() {
  Counted counted;
#pragma omp taskloop num_tasks(4) firstprivate(counted)
  for (int i = 0; i < 4; i++) {
    volatile auto address = reinterpret_cast<std::uintptr_t>(&counted);
    misaligned += address % 256 != 0;
    runs += counted.bytes[0];
  }
  omp_event_handle_t event;
#pragma omp task detach(event)
  runs++;
  omp_fulfill_event(event);
#pragma omp task final(1) firstprivate(counted) if (0)
  runs += omp_in_final() * counted.bytes[0];
#pragma omp taskwait
}

int main(int argc, char **) {
  double sum = 0;
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    sum = large_capture(argc);
    copied();
  }
  std::printf("%.0f %d %d %d\n", sum, copies.load(), runs.load(), misaligned.load());
}
