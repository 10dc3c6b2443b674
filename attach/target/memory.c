/* Reads by process_vm_readv, which keeps out of devices' memory, and writes through /proc, which
 * cannot reach a later program or process of the same number. */
#include "attach/target/memory.h"

#include "maprt/arch/peek.h"
#include "maprt/primitives/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CACHE_BITS = 9 };

int target_pid;
static int descriptor;
static uint64_t epoch = 1;
static struct page {
  uint64_t begin, epoch;
  bool is_readable;
  char bytes[SYSTEM_PAGE];
} pages[1 << CACHE_BITS];

int memory_open(int pid) {
  g_autofree char *path = g_strdup_printf("/proc/%d/mem", target_pid = pid);
  descriptor = open(path, O_RDWR | O_CLOEXEC);
  return descriptor < 0 ? errno : 0;
}

bool memory_is_there(uint64_t address) {
  char byte;
  return pread(descriptor, &byte, 1, (off_t)address) == 1;
}

bool memory_claim(void) { return flock(descriptor, LOCK_EX | LOCK_NB) == 0; }

bool memory_read_afresh(uint64_t address, void *into, size_t size) {
  struct iovec here = {into, size}, there = {(void *)address, size};
  return process_vm_readv(target_pid, &here, 1, &there, 1, 0) == (ssize_t)size;
}

bool memory_write(uint64_t address, const void *from, size_t size) {
  return pwrite(descriptor, from, size, (off_t)address) == (ssize_t)size;
}

void memory_forget(void) { epoch++; }

static const struct page *page_at(uint64_t begin) {
  struct page *page = &pages[hash_index(begin, CACHE_BITS)];
  if (page->begin == begin && page->epoch == epoch) return page;
  page->begin = begin;
  page->epoch = epoch;
  page->is_readable = begin && memory_read_afresh(begin, page->bytes, SYSTEM_PAGE);
  return page;
}

bool memory_read(uint64_t address, void *into, size_t size) {
  for (size_t done = 0, part; done < size; done += part) {
    size_t offset = (address + done) % SYSTEM_PAGE;
    const struct page *page = page_at(address + done - offset);
    if (!page->is_readable) return false;
    part = lesser(size - done, SYSTEM_PAGE - offset);
    memcpy((char *)into + done, page->bytes + offset, part);
  }
  return true;
}

uint64_t memory_word(uint64_t address) {
  uint64_t word;
  return memory_read(address, &word, sizeof word) ? word : 0;
}

/* In place of the runtime's, so that its decoder follows the other process's code. */
bool peek_memory(void *copy, uintptr_t address, size_t size) {
  return size && memory_read(address, copy, size);
}
