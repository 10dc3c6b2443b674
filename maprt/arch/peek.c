// Asks the kernel whether a page is readable before touching it.
#include "maprt/arch/peek.h"

#include <errno.h>

// rt_sigprocmask reads its set before it rejects a bad `how`, so the error tells whether the page
// is readable, and nothing changes. Unlike process_vm_readv, every seccomp filter allows it. The
// call is made directly to keep errno, and to stay clear of interposed functions.
static bool page_is_readable(uintptr_t address) {
  uintptr_t page = address & ~(uintptr_t)(SYSTEM_PAGE - 1);
  if (page == 0) return false;
  return system_call(SYS_rt_sigprocmask, -1, (long)page, 0, sizeof(uint64_t)) == -EINVAL;
}

bool peek_memory(void *copy, uintptr_t address, size_t size) {
  uintptr_t last = address + size - 1;
  if (size == 0 || !page_is_readable(address)) return false;
  if (last / SYSTEM_PAGE != address / SYSTEM_PAGE && !page_is_readable(last)) return false;
  // Volatile, or this becomes a call to memcpy, which a sanitizer would check.
  const volatile uint8_t *source = (const uint8_t *)address;
  for (size_t i = 0; i < size; i++) ((uint8_t *)copy)[i] = source[i];
  return true;
}
