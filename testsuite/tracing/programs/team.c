/* The critical path goes through `serial`, `straggler` and `chore`. Most work is on `common`. */
#include "work.h"

#include <omp.h>

double serial[LENGTH], straggler[LENGTH], chore[LENGTH], common[3][LENGTH];
static atomic_int finished, has_begun;

int main(void) {
  WORK(serial, 60);
#pragma omp parallel for schedule(static) num_threads(4)
  for (int part = 0; part < 4; part++) {
    if (part < 3) {
      WORK(common[part], 60);
      finished++;
    } else {
      AWAIT(finished == 3);
      WORK(straggler, 80);
    }
  }
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp task
    {
      has_begun = 1;
      WORK(chore, 60);
    }
    AWAIT(has_begun);
#pragma omp taskwait
  }
}
