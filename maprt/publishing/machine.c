/* Asks the kernel and the C library about the machine. */
#include "maprt/publishing/machine.h"

#include "format/settings.h"
#include "maprt/segment/segment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* `text` is zeroed, and stays so if there is no such file. */
static void read_text(const char *path, char *text, size_t size) {
  long descriptor = system_open(AT_FDCWD, path, O_RDONLY);
  if (descriptor >= 0) system_call(SYS_read, descriptor, (long)text, (long)size - 1, 0);
  system_close(descriptor);
}

/* sysconf would give the sum of a socket's slices, of which a core may reach only one. */
static uint64_t shared_cache_bytes(void) {
  char text[16] = "";
  read_text("/sys/devices/system/cpu/cpu0/cache/index3/size", text, sizeof text);
  uint64_t kibibytes = 0;
  for (const char *at = text; *at >= '0' && *at <= '9'; at++)
    kibibytes = 10 * kibibytes + (uint64_t)(*at - '0');
  return kibibytes << 10;
}

static uint64_t own_cache_bytes(void) {
  int saved_errno = errno;
  long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  errno = saved_errno;
  return bytes > 0 ? (uint64_t)bytes : 0;
}

static struct utsname names_of_host(void) {
  struct utsname names = {0};
  system_call(SYS_uname, (long)&names, 0, 0, 0);
  return names;
}

void machine_record(void) {
  struct series series = {.kind = CHUNK_MACHINE, .entry_size = sizeof(struct segment_machine)};
  struct segment_machine *machine = series_next(&series);
  if (!machine) return;
  struct utsname system = names_of_host();
  memcpy(machine->host, system.nodename, sizeof system.nodename);
  if (getenv(SEGMENT_KERNEL_VARIABLE))
    read_text(BOOT_ID_FILE, machine->boot_id, sizeof machine->boot_id);
  machine->start_date =
      system_time(CLOCK_REALTIME) - (system_time(CLOCK_MONOTONIC) - segment->start_time);
  machine->cache_bytes = own_cache_bytes();
  machine->shared_cache_bytes = shared_cache_bytes();
  series_commit(&series);
}

/* The union of the threads' affinity masks, since OpenMP may bind each to one processor. */
enum { MASK_WORDS = 128 }; /* for the 8192 processors that Linux allows */
static uint64_t usable[MASK_WORDS];

/* Both figures are sums over the processors, so threads can add to them in any order. */
static void add_processor(uint64_t number) {
  static uint64_t host;
  if (!LOAD(host)) STORE(host, hash_text(0, names_of_host().nodename));
  uint64_t key = hash_word(LOAD(host) + number);
  ADD(segment->processors, 1);
  ADD(segment->processor_set, (uint32_t)(hash_word(key ^ key >> 32) >> 32));
}

void processors_notice(int tid) {
  uint64_t mask[MASK_WORDS] = {0};
  long bytes = system_call(SYS_sched_getaffinity, tid, sizeof mask, (long)mask, 0);
  for (long word = 0; word < bytes / (long)sizeof *mask; word++) {
    uint64_t added = mask[word] & ~__atomic_fetch_or(&usable[word], mask[word], __ATOMIC_RELAXED);
    for (; added; added &= added - 1) add_processor(64 * word + __builtin_ctzll(added));
  }
}

void processors_forget(void) {
  for (int word = 0; word < MASK_WORDS; word++) usable[word] = 0;
}
