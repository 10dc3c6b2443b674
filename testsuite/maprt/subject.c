/* A program instrumented by hand, for preload_test.c. Its argument picks what it does. */
#include "testsuite/maprt/subject.h"

#include "format/probes.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct __parlance_slot slots[SLOTS - 1];
static const unsigned long traits[SLOTS - 1];
static const struct __parlance_static_array no_arrays[1];
__attribute__((used)) static struct __parlance_unit unit = {.version = __parlance_probes_version,
                                                            .id = 1,
                                                            .slot_count = SLOTS - 1,
                                                            .slots = slots,
                                                            .traits = traits,
                                                            .static_arrays = no_arrays};

__asm__(".pushsection .note.parlance,\"a\",@note; .balign 4; .long 9, 4, 1;"
        ".asciz \"Parlance\"; .balign 4; .long unit - .; .popsection");

static volatile struct __parlance_thread *probes(void) {
  char *pointer;
  __asm__ volatile("mov %%fs:0,%0" : "=r"(pointer));
  return (struct __parlance_thread *)(pointer + unit.thread);
}

static void call(enum slot slot, unsigned depth) {
  probes()->sentences[depth] = slots[slot - 1].id;
  probes()->depth = depth + 1;
}

static void touch(const void *address) {
  unit.request((unsigned long)&slots[TOUCH - 1], (unsigned long)address, 1);
}

static void nap(void) { nanosleep(&(struct timespec){0, 20000000}, NULL); }

static void burn(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)
    for (volatile int i = 0; i < 10000; i++) continue;
}

static void make_tasks(int *sum) {
  unsigned depth = probes()->depth;
  call(TASK, depth);
  for (int i = 0; i < 10; i++) {
    char large[2000] = {1};
#pragma omp task firstprivate(large)
    if (large[0] == 1) touch(NULL);
#pragma omp task untied
    touch(NULL);
  }
  int total = 0;
#pragma omp taskloop reduction(+ : total) grainsize(3)
  for (int i = 0; i < 20; i++) {
    total += i;
    touch(NULL);
  }
  *sum = total;
}

static int run_team(void) {
  int shared[8] = {0};
  probes()->stack_arrays[0].begin = (unsigned long)shared;
  probes()->stack_arrays[0].size = sizeof shared;
  probes()->stack_arrays[0].slot_id = slots[ARRAY - 1].id;
  probes()->stack_array_count = 1;
  call(REGION, 0);
#pragma omp parallel num_threads(3)
  {
    unsigned depth = probes()->depth;
    touch(shared);
    call(BARRIER, depth);
#pragma omp barrier
    call(CRITICAL, depth);
#pragma omp critical
    nap();
    if (omp_get_thread_num() == 0) make_tasks(shared);
  }
  nap();
  return shared[0] != 190;
}

static void *touch_from_thread(void *address) {
  touch(address);
  return NULL;
}

static int run_threads(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 16 << 10);
  call(REGION, 0);
  for (int i = 0; i < SHORT_THREADS; i++) {
    pthread_t thread;
    if (pthread_create(&thread, &attributes, touch_from_thread, NULL)) return 1;
    pthread_join(thread, NULL);
  }
  return 0;
}

static int run_child(void) {
  call(ARRAY, 0);
  char *block = malloc(1000);
  touch(block);
  if (fork() == 0) {
    touch(block);
    touch(block);
    _exit(0);
  }
  int status = 1;
  wait(&status);
  free(block);
  if (status || system("exit 0")) return 1;
  execl("/no/such/program", "program", (char *)NULL);
  touch(NULL);
  return 0;
}

static int run_without_signals(void) {
  sigset_t all;
  sigfillset(&all);
  for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
  sigprocmask(SIG_SETMASK, &all, NULL);
  burn();
  return raise(SIGKILL);
}

int main(int count, char **arguments) {
  if (count != 2 || !unit.request) return 2;
  if (strcmp(arguments[1], "team") == 0) return run_team();
  if (strcmp(arguments[1], "threads") == 0) return run_threads();
  if (strcmp(arguments[1], "child") == 0) return run_child();
  return run_without_signals();
}
