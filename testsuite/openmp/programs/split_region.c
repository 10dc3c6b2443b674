/* A region as GCC before 4.9 compiled it, in which thread 1 waits at the end. */
#include <omp.h>
#include <unistd.h>

void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);

static void body(void *has_come) {
  if (omp_get_thread_num() == 1) {
    __atomic_store_n((int *)has_come, 1, __ATOMIC_SEQ_CST);
    return;
  }
  while (!__atomic_load_n((int *)has_come, __ATOMIC_SEQ_CST)) usleep(100);
  usleep(150000);
}

int main(void) {
  int has_come = 0;
  GOMP_parallel_start(body, &has_come, 2);
  body(&has_come);
  GOMP_parallel_end();
  return 0;
}
