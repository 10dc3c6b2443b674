// Threads run on the smallest stacks of the program's own, are cancelled, fork, and outlive main.
// flags: -pthread
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { SMALLEST = 16384, CROWD = 1000 };

static volatile int field[256];
static pthread_barrier_t everyone;
static int cleaned;

static void compute(void) {
  clock_t end = clock() + CLOCKS_PER_SEC / 100;
  while (clock() < end)
    for (int i = 0; i < 20000; i++) field[i % 256] = i;
}

static char *guarded(size_t size) {
  char *pages = mmap(NULL, size + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 4096, PROT_NONE);
  return pages + 4096;
}

static void clean(void *unused) { cleaned += !unused; }

static void *use_own_stack(void *stack) {
  volatile char scratch[6000];
  pthread_attr_t attributes;
  void *begin;
  size_t size;
  for (int i = 0; i < 6000; i++) scratch[i] = 1;
  compute();
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &begin, &size);
  long is_inside = (unsigned long)scratch - (unsigned long)stack < SMALLEST;
  pthread_cleanup_push(clean, NULL);
  pthread_exit((void *)(is_inside + 2 * (begin == stack) + size));
  pthread_cleanup_pop(0);
}

static void *await_cancel(void *spins) {
  pthread_cleanup_push(clean, NULL);
  pthread_barrier_wait(&everyone);
  if (spins) pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  while (!spins) pause();
  for (;;)
    for (int i = 0; i < 4; i++) field[i] = i;
  pthread_cleanup_pop(0);
}

static void *fork_one(void *unused) {
  int status;
  pid_t child = fork();
  if (!child) compute(), _exit(7);
  waitpid(child, &status, 0);
  return (char *)unused + status;
}

static void *meet(void *unused) { return pthread_barrier_wait(&everyone), unused; }

static void show_result(pthread_t thread) {
  void *result;
  pthread_join(thread, &result);
  printf("%ld %d\n", (long)result, cleaned);
}

static void run_crowd(void) {
  static pthread_t crowd[CROWD];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, SMALLEST);
  pthread_barrier_init(&everyone, NULL, CROWD);
  for (int i = 0; i < CROWD; i++)
    if (pthread_create(&crowd[i], &attributes, meet, NULL)) exit(1);
  for (int i = 0; i < CROWD; i++) pthread_join(crowd[i], NULL);
}

static void run_coroutine(void) {
  static ucontext_t caller, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = guarded(2048), .ss_size = 2048};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, compute, 0);
  swapcontext(&caller, &coroutine);
}

static void *outlive(void *unused) { return compute(), puts("last"), unused; }
__attribute__((constructor, destructor)) static void early_and_late(void) { compute(); }

int main(void) {
  pthread_t thread;
  pthread_attr_t attributes;
  char *stack = guarded(SMALLEST);
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack, SMALLEST);
  if (pthread_create(&thread, &attributes, use_own_stack, stack)) return 1;
  show_result(thread);
  pthread_barrier_init(&everyone, NULL, 2);
  for (long round = 0; round < 6; round++) {
    pthread_create(&thread, round < 4 ? NULL : &attributes, await_cancel, (void *)(round % 2));
    pthread_barrier_wait(&everyone);
    compute();
    pthread_cancel(thread);
    show_result(thread);
  }
  pthread_create(&thread, NULL, fork_one, NULL);
  show_result(thread);
  run_crowd();
  run_coroutine();
  pthread_create(&thread, NULL, outlive, NULL);
  pthread_exit(NULL);
}
