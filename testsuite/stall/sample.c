// Made-up samples for the operand decoder's tests.
#include "testsuite/stall/sample.h"

#include <string.h>
#include <sys/mman.h>

ucontext_t sample;
uint8_t *code_page;

int map_code_page(void **state) {
  (void)state;
  stall_prepare();
  uint8_t *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return -1;
  code_page = pages + PAGE;
  return 0;
}

void stop_at(size_t offset, const char *code, size_t size, size_t size_before) {
  assert_int_equal(mprotect(code_page, PAGE, PROT_READ | PROT_WRITE), 0);
  memset(code_page, 0xcc, PAGE);
  memcpy(code_page + offset - size_before, code, size);
  memset(&sample, 0, sizeof sample);
  REGISTER(RIP) = (greg_t)(code_page + offset);
}

uintptr_t blamed_address(void) {
  uintptr_t address;
  enum stall_access access;
  return stall_access(&sample, &address, &access) ? address : NO_ADDRESS;
}
