/* A tree of families, which branches by one caller more at each level. */
#include "maprt/memory/families.h"

#include "maprt/sas/sas.h"

enum { MAX_FAMILIES = 1 << 14, BUCKETS = 1 << 10 };

static struct family {
  struct segment_family *entry;
  int64_t live_bytes;
  int64_t seen_bytes; /* at most the entry's peak, which is further away in memory */
  uint32_t wider, slot, next;
} families[MAX_FAMILIES];
static uint16_t buckets[BUCKETS];
static uint32_t family_count = 1;
static struct series entries = {.kind = CHUNK_FAMILIES,
                                .entry_size = sizeof(struct segment_family)};

static bool write_family(uint32_t id) {
  struct family *family = &families[id];
  family->live_bytes = family->seen_bytes = 0;
  family->entry = series_add(&entries, &(struct segment_family){id, family->wider, 0});
  return family->entry;
}

void families_rewrite(void) {
  series_restart(&entries);
  for (uint32_t id = 1; id < family_count; id++) write_family(id);
}

static uint32_t narrow(uint32_t wider, uint32_t slot) {
  uint16_t *bucket = &buckets[(wider * 31 + slot) % BUCKETS];
  for (uint32_t id = *bucket; id; id = families[id].next)
    if (families[id].wider == wider && families[id].slot == slot) return id;
  if (family_count == MAX_FAMILIES) return 0;
  families[family_count] = (struct family){.wider = wider, .slot = slot, .next = *bucket};
  if (!write_family(family_count)) return 0;
  return *bucket = (uint16_t)family_count++;
}

uint32_t family_of_origin(uint32_t origin) {
  ASSERT(tables_are_held());
  uint32_t family = 0;
  for (; origin; origin = sas_nodes[origin].parent) {
    uint32_t narrower = narrow(family, sas_nodes[origin].slot);
    if (!narrower) break;
    family = narrower;
  }
  return family;
}

void family_change(uint32_t family, uint64_t before, uint64_t now) {
  for (; family && now != before; family = families[family].wider) {
    struct family *each = &families[family];
    int64_t live = ADD(each->live_bytes, (int64_t)(now - before));
    if (live <= PEEK(each->seen_bytes) || !each->entry) continue;
    raise_to(&each->entry->peak_bytes, (uint64_t)live);
    POKE(each->seen_bytes, live);
  }
}
