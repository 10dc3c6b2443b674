// Every signal is the program's to handle, block and wait for, and so is the signal stack.
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

static volatile int seen[NSIG], on_own_stack;
static volatile double field[512];
static char *own_stack;
static sigjmp_buf rescue;

static void compute(void) {
  clock_t end = clock() + CLOCKS_PER_SEC / 50;
  while (clock() < end)
    for (int i = 0; i < 50000; i++) field[i % 512] += i;
}

static void count(int number) { seen[number]++; }

static void compute_on_own_stack(int number) {
  char here;
  on_own_stack = (unsigned long)&here - (unsigned long)own_stack < 8192;
  compute();
  if (number == SIGSEGV) siglongjmp(rescue, 1);
}

static int is_usable(int number) {
  return number != SIGKILL && number != SIGSTOP && (number < 32 || number >= SIGRTMIN);
}

static void handle_each(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction once = {.sa_handler = count, .sa_flags = SA_RESETHAND}, old;
    if (!is_usable(number)) continue;
    sigaction(number, &once, NULL);
    raise(number);
    sigaction(number, &once, &old);
    printf("%d%d ", seen[number], old.sa_handler == SIG_DFL);
  }
  compute();
}

static void wait_for_each(void) {
  sigset_t all, mask, none;
  sigfillset(&all), sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &all, NULL);
  sigprocmask(SIG_SETMASK, NULL, &mask);
  for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
    raise(number);
    int taken = sigtimedwait(&all, NULL, &(struct timespec){0});
    printf("%d:%d:%d ", taken, sigismember(&mask, number), seen[number]);
  }
  compute();
  struct pollfd pending = {signalfd(-1, &all, 0), POLLIN, 0};
  printf("\npending %d\n", ppoll(&pending, 1, &(struct timespec){0, 1000000}, &none));
  sigprocmask(SIG_SETMASK, &none, NULL);
}

static int overflow(volatile char *outer) {
  volatile char frame[1024];
  frame[0] = outer[0];
  return frame[0] ? 0 : overflow(frame) + frame[0];
}

static void show_stack(void) {
  stack_t stack;
  sigaltstack(NULL, &stack);
  printf("stack %zu %d %d\n", stack.ss_size, stack.ss_flags, stack.ss_sp == own_stack);
}

static void use_own_stack(void) {
  char *pages = mmap(NULL, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 4096, PROT_NONE);
  own_stack = pages + 4096;
  show_stack();
  sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = 2048}, NULL);
  compute();
  show_stack();
  sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = 8192}, NULL);
  struct sigaction action = {.sa_handler = compute_on_own_stack, .sa_flags = SA_ONSTACK};
  sigaction(SIGSEGV, &action, NULL);
  if (!sigsetjmp(rescue, 1)) overflow(&(char){0});
  printf("rescued %d\n", on_own_stack);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  munmap(pages, 3 * 4096);
  compute();
  show_stack();
}

int main(void) {
  handle_each();
  wait_for_each();
  use_own_stack();
  errno = EDOM;
  compute();
  printf("errno %d\n", errno);
}
