/* Keeps the union of the threads' affinity masks, since OpenMP may bind each to one processor. */
#include "maprt/publishing/processors.h"

#include "maprt/os/system.h"
#include "maprt/segment/segment.h"

#include <sys/utsname.h>

enum { MASK_WORDS = 128 }; /* for the 8192 processors that Linux allows */

static uint64_t usable[MASK_WORDS];

static uint64_t hash_of_host(void) {
  struct utsname host = {0};
  uint64_t hash = 0;
  system_call(SYS_uname, (long)&host, 0, 0, 0);
  for (const char *at = host.nodename; *at; at++) hash = hash_word(hash + (unsigned char)*at);
  return hash;
}

/* Both figures are sums over the processors, so threads can add to them in any order. */
static void add_processor(uint64_t number) {
  static uint64_t host;
  if (!LOAD(host)) STORE(host, hash_of_host());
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
