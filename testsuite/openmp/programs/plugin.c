/* Gives 1000 only if all its calls reach one runtime. Its regions end in tail calls. */
#include <omp.h>

static long sum;

long count(void) {
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
  sum = 0;
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 500; i++) {
    while (!omp_test_nest_lock(&lock)) {
    }
    omp_set_nest_lock(&lock);
    sum++;
    omp_unset_nest_lock(&lock);
    omp_unset_nest_lock(&lock);
  }
#pragma omp parallel num_threads(2)
  {
#pragma omp critical
    sum += 250;
  }
  return sum;
}
