/* Leaves a signal stack in force whose memory has another use, and computes for some samples. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { SIZE = 64 << 10 };

static void install(void *memory) {
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIZE}, NULL);
}

static int changes(volatile char *memory, size_t size) {
  for (size_t i = 0; i < size; i++) memory[i] = 1;
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 25;) continue;
  for (size_t i = 0; i < size; i++)
    if (memory[i] != 1) return 1;
  return 0;
}

static void install_in_frame(void) {
  char memory[SIZE];
  install(memory);
}

static int reuse_frame(void) {
  char memory[2 * SIZE];
  return changes(memory, sizeof memory);
}

int main(int count, char **arguments) {
  if (count > 1 && strcmp(arguments[1], "frame") == 0) {
    install_in_frame();
    return reuse_frame();
  }
  if (count > 1 && strcmp(arguments[1], "mapping") == 0) {
    void *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    install(memory);
    munmap(memory, SIZE);
    return changes(NULL, 0);
  }
  void *memory = malloc(SIZE);
  install(memory);
  free(memory);
  return changes(malloc(SIZE), SIZE);
}
