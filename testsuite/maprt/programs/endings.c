/* Jumps out of signal handlers, fills an array, and ends as its argument says. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static sigjmp_buf back;
static volatile int jumps;
static void *volatile scrap;
double filled[1000];

static void jump_back(int number) {
  jumps++;
  siglongjmp(back, number);
}

static void touch(volatile char *byte) { *byte = 1; }
static void (*volatile toucher)(volatile char *) = touch;

/* Most of this time is spent in the runtime. */
static void be_interrupted(void) {
  scrap = malloc(64);
  (void)signal(SIGALRM, jump_back);
  sigsetjmp(back, 1);
  if (jumps == 20) return;
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, NULL);
  for (;;) toucher(scrap);
}

__attribute__((noinline)) static void fill(void) {
  for (int i = 0; i < 1000; i++) filled[i] = i;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  if (!strcmp(argv[1], "jump")) be_interrupted();
  fill();
  if (!strcmp(argv[1], "_exit")) _exit(3);
  int number = (int)strtol(argv[1], NULL, 10);
  if (number) (void)signal(number, SIG_DFL), (void)raise(number);
  return 0;
}
