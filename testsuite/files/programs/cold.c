// Reads one page in four of a file that is not in the page cache: by PATTERN, or whole if REPAIRED.
// With an argument, it waits for the file `go` first, and prints the seconds that its reading took.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 1 << 14, READS = PAGES / 4 };
enum { STRIDED, RANDOM, MAPPED };

static long place_of(long i) { return (PATTERN == STRIDED ? i : (i * i + i) / 2 % READS) * 4 * PAGE; }

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  int file = open("samples", O_RDONLY);
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  long *page = calloc(1, PAGE), sum = 0;
  if (argc > 1 && read(file, page, 0) == 0) fclose(fopen("ready", "w"));
  while (argc > 1 && access("go", F_OK)) continue;
  double start = now();
#ifdef REPAIRED
  char *whole = mmap(NULL, PAGES * PAGE, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
  for (long i = 0; i < READS; i++) sum += whole[place_of(i)];
#else
  if (PATTERN == MAPPED) {
    char *table = mmap(NULL, PAGES * PAGE, PROT_READ, MAP_PRIVATE, file, 0);
    madvise(table, PAGES * PAGE, MADV_RANDOM);
    for (long i = 0; i < READS; i++) sum += table[place_of(i)];
  }
  for (long i = 0; PATTERN != MAPPED && i < READS; i++) {
    if (pread(file, page, PAGE, place_of(i)) != PAGE) return 1;
    sum += *(char *)page;
  }
#endif
  if (argc > 1) fprintf(stderr, "%f\n", now() - start);
  printf("%ld\n", sum);
  return 0;
}
