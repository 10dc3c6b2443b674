/* In the case that the argument names, thread 1 waits for thread 0, which pauses once thread 1 is
 * about to wait. Thread 1 then spends as long again outside any wait that Parlance sees. */
#include <omp.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_int step;
static int token;

static void pause_unseen(long nanoseconds) {
  syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = nanoseconds}, NULL);
}

static void await(int wanted) {
  while (step < wanted) pause_unseen(100000);
}

static void be_late(void) {
  await(2);
  pause_unseen(150000000);
}

/* What thread 0 does while it holds the other up, and what that one does first. */
static void hold(void) {
  step++;
  be_late();
}

static void approach(void) {
  await(1);
  step++;
}

static void barrier(int me) {
  me ? approach() : hold();
#pragma omp barrier
}

static void doacross(int me) {
  if (me) approach();
#pragma omp for ordered(1) schedule(static, 1) nowait
  for (int i = 0; i < 2; i++) {
#pragma omp ordered depend(sink : i - 1)
    if (i == 0) hold();
#pragma omp ordered depend(source)
  }
}

/* Its waits have more arguments than there are registers. */
static void deep_doacross(int me) {
  if (me) approach();
#pragma omp for ordered(8) schedule(static, 1) nowait
  for (int i = 0; i < 2; i++)
    for (int a = 0; a < 2; a++)
      for (int b = 0; b < 2; b++)
        for (int c = 0; c < 2; c++)
          for (int d = 0; d < 2; d++)
            for (int e = 0; e < 2; e++)
              for (int f = 0; f < 2; f++)
                for (int g = 0; g < 2; g++) {
#pragma omp ordered depend(sink : i - 1, a, b, c, d, e, f, g)
                  if (a + b + c + d + e + f + g == 7) {
                    if (i == 0) hold(), token = 1;
                    if (!token) _exit(1);
                  }
#pragma omp ordered depend(source)
                }
}

static void skipped_ordered(int me) {
  if (me) approach();
#pragma omp for ordered schedule(static, 1) nowait
  for (int i = 0; i < 2; i++)
    if (i == 0) {
#pragma omp ordered
      hold();
    }
}

/* Thread 0 finds the task at the barrier that follows. */
static void undeferred_task(int me) {
  if (!me) return;
#pragma omp task depend(out : token)
  hold();
  approach();
#pragma omp task depend(in : token) if (0)
  token++;
}

static void taskwait_depend(int me) {
  if (!me) return;
#pragma omp task depend(out : token)
  hold();
  approach();
#pragma omp taskwait depend(in : token)
}

static const struct {
  const char *name;
  void (*run)(int me);
} cases[] = {{"barrier", barrier},
             {"doacross", doacross},
             {"deep-doacross", deep_doacross},
             {"skipped-ordered", skipped_ordered},
             {"undeferred-task", undeferred_task},
             {"taskwait-depend", taskwait_depend}};

int main(int argc, char **argv) {
  int which = 0;
  alarm(20);
  while (argc > 1 && strcmp(cases[which].name, argv[1]) != 0) which++;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    cases[which].run(me);
    if (me) pause_unseen(150000000);
  }
  return 0;
}
