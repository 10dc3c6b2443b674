/* A hash table over the addresses, each of which is also an entry of the segment. */
#include "maprt/sas/addresses.h"

#include "maprt/sas/slots.h"

#include <limits.h>

enum { MAX_ADDRESSES = 1 << 16, BUCKET_BITS = 12 };

static struct address {
  struct segment_address entry;
  const struct address *next;
} *addresses;
static const struct address *buckets[1 << BUCKET_BITS];
static uint32_t address_count;
static uint8_t is_address[MAX_SLOTS / CHAR_BIT];
static struct series entries = {.kind = CHUNK_ADDRESSES,
                                .entry_size = sizeof(struct segment_address)};

void addresses_rewrite(void) {
  series_restart(&entries);
  for (uint32_t i = 0; i < address_count; i++) series_add(&entries, &addresses[i].entry);
}

static FAST_PATH uint32_t find(const struct address *known, struct segment_address wanted) {
  for (; known; known = known->next)
    if (known->entry.address == wanted.address && known->entry.kind == wanted.kind &&
        known->entry.size == wanted.size)
      return known->entry.slot;
  return 0;
}

static uint32_t add(const struct address **bucket, struct segment_address entry) {
  static const unsigned long no_traits;
  if (!addresses) addresses = system_reserve(MAX_ADDRESSES * sizeof *addresses);
  if (!addresses || address_count == MAX_ADDRESSES) return 0;
  entry.slot = slots_number(&no_traits, 1);
  struct address *address = &addresses[address_count];
  *address = (struct address){entry, *bucket};
  if (!entry.slot || !series_add(&entries, &entry)) return 0;
  SET_BITS(is_address[entry.slot / CHAR_BIT], 1 << entry.slot % CHAR_BIT);
  ADD(address_count, 1);
  STORE(*bucket, address);
  return entry.slot;
}

static FAST_PATH const struct address **bucket_of(uintptr_t address) {
  return &buckets[hash_index(address, BUCKET_BITS)];
}

uint32_t address_known_slot(enum address_kind kind, uintptr_t address, uint64_t size) {
  return find(LOAD(*bucket_of(address)), (struct segment_address){0, kind, address, size});
}

uint32_t address_slot(enum address_kind kind, uintptr_t address, uint64_t size) {
  struct segment_address wanted = {0, kind, address, size};
  const struct address **bucket = bucket_of(address);
  uint32_t slot = find(LOAD(*bucket), wanted);
  if (LIKELY(slot)) return slot;
  if (LOAD(address_count) < MAX_ADDRESSES && tables_lock()) {
    slot = find(*bucket, wanted);
    if (!slot) slot = add(bucket, wanted);
    tables_unlock();
  }
  if (!slot) segment_count_loss(LOSS_NODES);
  return slot;
}

bool address_is_slot(uint32_t slot) {
  return PEEK(is_address[slot / CHAR_BIT]) >> slot % CHAR_BIT & 1;
}
