// Past a thread's first 8,192 page faults only some are logged, and each array still gets its own.
// expect: array("left").page_faults as $n | $n > 0.95 * 40960 and $n < 1.05 * 40960
// expect: array("right").page_faults as $n | $n > 0.95 * 40960 and $n < 1.05 * 40960
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096, PAGES = 4096, ROUNDS = 10 };

static char *fresh_pages(void) {
  char *pages = mmap(0, PAGE * PAGES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(pages, PAGE * PAGES, MADV_NOHUGEPAGE);
  return pages;
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    char *left = fresh_pages(), *right = fresh_pages();
    for (int page = 0; page < PAGES; page++) left[page * PAGE] = right[page * PAGE] = 1;
    printf("%d\n", left[PAGE] + right[PAGE]);
    munmap(left, PAGE * PAGES);
    munmap(right, PAGE * PAGES);
  }
}
