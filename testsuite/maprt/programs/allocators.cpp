// Arrays from each form of `new`, and from an allocator's own functions if OWN names them.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

#ifdef OWN
extern "C" void *ALLOCATE(size_t, int), *RESIZE(void *, size_t, int), RELEASE(void *, int);
#endif

struct alignas(64) line {
  double value;
};

enum { N = 1000 };

static double round_of_work() {
  double *plain = new double[N];
  double *careful = new (std::nothrow) double[N];
  line *aligned = new line[N];
  std::vector<double> held(N);
  double *bounded = static_cast<double *>(aligned_alloc(64, N * sizeof(double)));
  double sum = 0;
  for (int i = 0; i < N; i++) plain[i] = careful[i] = aligned[i].value = held[i] = bounded[i] = i;
  for (int i = 0; i < N; i++)
    sum += plain[i] + careful[i] + aligned[i].value + held[i] + bounded[i];
#ifdef OWN
  double *own = static_cast<double *>(ALLOCATE(N * sizeof(double) / 2, 0));
  own = static_cast<double *>(RESIZE(own, N * sizeof(double), 0));
  for (int i = 0; i < N; i++) own[i] = i;
  for (int i = 0; i < N; i++) sum += own[i];
  RELEASE(own, 0);
#endif
  free(bounded);
  delete[] aligned;
  delete[] careful;
  delete[] plain;
  return sum;
}

int main(int count, char **) {
  try {
    if (count > 1) std::printf("%p\n", operator new(size_t(count) << 60));
  } catch (const std::bad_alloc &) {
    std::puts("refused");
  }
  return round_of_work() != round_of_work();
}
