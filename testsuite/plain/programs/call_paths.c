/* Allocations under many call paths, under unusual frames, and on a stack of the program's own. */
#include <alloca.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define APART static __attribute__((noinline))
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

enum { SIZE = 1 << 20 };

double *first, *second, *grown, *mapped, *elsewhere;

APART void *allocate(size_t size) {
  _Alignas(64) char aligned[64];
  KEEP(aligned);
  KEEP(alloca(size % 100 + 1));
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

APART void work(void) {
  double *scratch = malloc(SIZE);
  KEEP(scratch);
  free(scratch);
}

APART void descend(unsigned depth, unsigned path) {
  if (!depth) {
    work();
  } else if (path & 1) {
    descend(depth - 1, path / 2);
    KEEP(first);
  } else {
    descend(depth - 1, path / 2);
    KEEP(second);
  }
  KEEP(path);
}

static void coroutine(void) { elsewhere = malloc(5 * SIZE); }

int main(void) {
  static ucontext_t home, away;
  first = allocate(2 * SIZE);
  second = allocate(3 * SIZE);
  for (unsigned path = 0; path < 512; path++) descend(path % 20, path);
  for (size_t size = 16; size <= 4 * SIZE; size *= 2) grown = realloc(grown, size);
  mapped = mmap(NULL, 6 * SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  getcontext(&away);
  away.uc_stack = (stack_t){.ss_sp = malloc(SIZE / 4), .ss_size = SIZE / 4};
  away.uc_link = &home;
  makecontext(&away, coroutine, 0);
  swapcontext(&home, &away);
  if (!fork()) {
    work();
    _exit(0);
  }
  int status;
  return wait(&status) < 0 || status != 0;
}
