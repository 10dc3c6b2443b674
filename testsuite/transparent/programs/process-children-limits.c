// Children are made in every way, and work under tight limits.
#define _GNU_SOURCE
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char *self, *again[] = {"prog", "again", NULL};

static int work(void *unused) {
  volatile char *block = malloc(64 << 20);
  if (!block) return 1;
  clock_t end = clock() + CLOCKS_PER_SEC / 40;
  while (clock() < end)
    for (int i = 0; i < 20000; i++) block[i] = 3;
  int result = block[5] + !unused;
  free((char *)block);
  return result;
}

static void reap(const char *how) {
  int status = -1;
  wait(&status);
  printf("%s %x\n", how, status);
  fflush(stdout);
}

static void limit(int resource, rlim_t value) {
  for (int execs = 0; execs < 2; execs++) {
    if (!fork()) {
      setrlimit(resource, &(struct rlimit){value, value});
      if (execs) execv(self, again);
      if (!fork()) _exit(work(NULL));
      int status;
      wait(&status);
      _exit(work(NULL) + WEXITSTATUS(status));
    }
    reap("limited");
  }
}

static void run_daemon(void) {
  int ends[2];
  char answer = 0;
  if (pipe(ends)) exit(1);
  if (!fork()) {
    answer = daemon(0, 0) ? 1 : work(NULL);
    _exit(write(ends[1], &answer, 1) != 1);
  }
  close(ends[1]);
  reap("daemon");
  while (read(ends[0], &answer, 1) > 0) printf("answer %d\n", answer);
}

int main(int argc, char **argv) {
  static char stack[1 << 16];
  if (argc > 1) return work(NULL);
  self = argv[0];
  if (!vfork()) execv(self, again), _exit(9);
  reap("vfork");
  posix_spawn(NULL, self, NULL, NULL, again, environ);
  reap("spawn");
  if (!fork()) execve(self, again, (char *[]){NULL});
  reap("no environment");
  clone(work, stack + sizeof stack, SIGCHLD, NULL);
  reap("clone");
  if (!syscall(SYS_fork)) _exit(work(NULL));
  reap("raw fork");
  run_daemon();
  // Too little for the runtime's tables unless they shrink. The address map takes 20 to 40 MiB more
  // when the random layout puts the stack or the heap across a boundary of 256 MiB.
  limit(RLIMIT_AS, 256 << 20);
  limit(RLIMIT_DATA, 256 << 20);
  limit(RLIMIT_FSIZE, 0);
  limit(RLIMIT_NOFILE, 4);
  limit(RLIMIT_SIGPENDING, 0);
}
