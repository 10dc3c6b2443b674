/* Adds to and erases from the hash table of slivers. */
#include "maprt/shadow/small_statics.h"

enum { MAX_SLIVERS = 1 << 16 };

struct sliver *sliver_buckets[1 << SLIVER_BUCKET_BITS];
static struct sliver slivers[MAX_SLIVERS];
static uint32_t sliver_count;

static struct sliver *vacant_sliver(struct sliver **bucket, uintptr_t begin) {
  for (struct sliver *sliver = *bucket; sliver; sliver = sliver->next)
    if (PEEK(sliver->size) == 0 || sliver->begin == begin) return sliver;
  if (sliver_count == MAX_SLIVERS) return NULL;
  struct sliver *sliver = &slivers[sliver_count++];
  sliver->next = *bucket;
  STORE(*bucket, sliver);
  return sliver;
}

bool slivers_add(uintptr_t begin, uintptr_t end, uint32_t owner) {
  if (!tables_lock()) return false;
  uintptr_t line = begin & -(uintptr_t)CACHE_LINE;
  for (; line < end; line += CACHE_LINE) {
    struct sliver *sliver = vacant_sliver(sliver_bucket(line), begin);
    if (!sliver) break;
    POKE(sliver->begin, begin);
    POKE(sliver->owner, owner);
    STORE(sliver->size, (uint32_t)(end - begin));
  }
  tables_unlock();
  return line >= end;
}

/* The size comes first: a vacant sliver gets it last, so that its old start is not taken with it.
 */
static bool meets(const struct sliver *sliver, uintptr_t begin, uintptr_t end) {
  uint32_t size = LOAD(sliver->size);
  uintptr_t start = PEEK(sliver->begin);
  return size && start < end && start + size > begin;
}

void slivers_erase(uintptr_t begin, uintptr_t end) {
  for (uintptr_t line = begin & -(uintptr_t)CACHE_LINE; line < end; line += CACHE_LINE)
    for (struct sliver *sliver = LOAD(*sliver_bucket(line)); sliver; sliver = sliver->next)
      if (meets(sliver, begin, end)) STORE(sliver->size, 0);
}

const struct sliver *slivers_first(uintptr_t begin, uintptr_t end) {
  const struct sliver *first = NULL;
  for (uintptr_t line = begin & -(uintptr_t)CACHE_LINE; line < end && !first; line += CACHE_LINE)
    for (const struct sliver *sliver = LOAD(*sliver_bucket(line)); sliver; sliver = sliver->next)
      if (meets(sliver, begin, end) && PEEK(sliver->begin) < line + CACHE_LINE &&
          (!first || PEEK(sliver->begin) < PEEK(first->begin)))
        first = sliver;
  return first;
}
