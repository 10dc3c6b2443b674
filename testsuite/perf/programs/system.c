// `fresh` is faulted in again and again, `noise` is read from the kernel, and `kept` only computed on.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 4096, ROUNDS = 40, NOISE = 1 << 22, KEPT = 1 << 12 };

int main(void) {
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  char *noise = malloc(NOISE);
  long *kept = calloc(KEPT, sizeof *kept), sum = 0;
  int source = open("/dev/urandom", O_RDONLY);
  for (int round = 0; round < ROUNDS; round++) {
    char *fresh = mmap(NULL, PAGES * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long page = 0; page < PAGES; page++) fresh[page * PAGE] = 1; // @touch
    sum += fresh[round * PAGE];
    munmap(fresh, PAGES * PAGE);
    if (read(source, noise, NOISE) != NOISE) return 1;
    for (long i = 0; i < 500 * KEPT; i++) kept[i % KEPT] += i ^ kept[(i + 1) % KEPT];
  }
  printf("%ld\n", sum + (kept[0] == 1));
  return 0;
}
