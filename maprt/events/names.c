/* A hash table over the names, each of which is also an entry of the segment. */
#include "maprt/events/names.h"

#include "maprt/sas/slots.h"
#include "maprt/thread/thread.h"
#include "maprt/unwind/callers.h"

#include <string.h>

enum { BUCKET_BITS = 12 };

static struct name {
  struct segment_name entry;
  uint32_t next;
} *names;
static uint32_t buckets[1 << BUCKET_BITS];
static uint32_t name_count = 1;
static struct series entries = {.kind = CHUNK_NAMES, .entry_size = sizeof(struct segment_name)};

void names_rewrite(void) {
  series_restart(&entries);
  for (uint32_t id = 1; id < name_count; id++) series_add(&entries, &names[id].entry);
}

static uint32_t find(const uint32_t *bucket, enum name_kind kind, const char *text,
                     uintptr_t address) {
  uint32_t id = LOAD(*bucket);
  for (; id; id = names[id].next) {
    const struct segment_name *entry = &names[id].entry;
    if (entry->kind == kind && entry->address == address &&
        !strncmp(entry->text, text, sizeof entry->text - 1))
      break;
  }
  return id;
}

static uint32_t add(uint32_t *bucket, struct segment_name entry, const char *text) {
  unsigned long traits = entry.kind == NAME_ARRAY ? 0 : name_traits(entry.kind);
  if (!names) names = system_reserve(MAX_NAMES * sizeof *names);
  if (!names || name_count == MAX_NAMES) return 0;
  entry.id = name_count;
  memcpy(entry.text, text, strnlen(text, sizeof entry.text - 1));
  if (entry.kind >= NAME_ARRAY) entry.slot = slots_number(&traits, 1);
  names[entry.id] = (struct name){entry, *bucket};
  if (!series_add(&entries, &entry)) return 0;
  ADD(name_count, 1);
  STORE(*bucket, entry.id);
  return entry.id;
}

uint32_t name_intern(enum name_kind kind, const char *text, uintptr_t address) {
  uint64_t hash = hash_text(hash_word(address + kind), text);
  uint32_t *bucket = &buckets[hash_index(hash, BUCKET_BITS)];
  uint32_t id = find(bucket, kind, text, address);
  if (LIKELY(id)) return id;
  uint32_t node = local.thread ? callers_node(local.thread) : 0;
  if (LOAD(name_count) < MAX_NAMES && tables_lock()) {
    id = find(bucket, kind, text, address);
    if (!id)
      id = add(bucket, (struct segment_name){.kind = kind, .node = node, .address = address}, text);
    tables_unlock();
  }
  if (!id) segment_count_loss(LOSS_NAMES);
  return id;
}

uint32_t name_slot(uint32_t id) { return id ? names[id].entry.slot : 0; }
