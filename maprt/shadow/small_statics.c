/* Adds to and erases from the hash table of small statics. */
#include "maprt/shadow/small_statics.h"

enum { MAX_SMALL_STATICS = 1 << 16 };

struct small_static *small_static_buckets[1 << SMALL_STATIC_BUCKET_BITS];
static struct small_static small_statics[MAX_SMALL_STATICS];
static uint32_t small_static_count;

static struct small_static *vacant_small_static(struct small_static **bucket, uintptr_t begin) {
  for (struct small_static *array = *bucket; array; array = array->next)
    if (PEEK(array->size) == 0 || array->begin == begin) return array;
  if (small_static_count == MAX_SMALL_STATICS) return NULL;
  struct small_static *array = &small_statics[small_static_count++];
  array->next = *bucket;
  STORE(*bucket, array);
  return array;
}

bool small_statics_add(uintptr_t begin, uintptr_t end, uint32_t owner) {
  if (!tables_lock()) return false;
  uintptr_t line = begin & -(uintptr_t)CACHE_LINE;
  for (; line < end; line += CACHE_LINE) {
    struct small_static *array = vacant_small_static(small_static_bucket(line), begin);
    if (!array) break;
    POKE(array->begin, begin);
    POKE(array->owner, owner);
    STORE(array->size, (uint32_t)(end - begin));
  }
  tables_unlock();
  return line >= end;
}

/* The size comes first: a vacant entry gets it last, so that its old start is not taken with it.
 */
static bool meets(const struct small_static *array, uintptr_t begin, uintptr_t end) {
  uint32_t size = LOAD(array->size);
  uintptr_t start = PEEK(array->begin);
  return size && start < end && start + size > begin;
}

void small_statics_erase(uintptr_t begin, uintptr_t end) {
  for (uintptr_t line = begin & -(uintptr_t)CACHE_LINE; line < end; line += CACHE_LINE)
    for (struct small_static *array = LOAD(*small_static_bucket(line)); array; array = array->next)
      if (meets(array, begin, end)) STORE(array->size, 0);
}

const struct small_static *small_statics_first(uintptr_t begin, uintptr_t end) {
  const struct small_static *first = NULL;
  for (uintptr_t line = begin & -(uintptr_t)CACHE_LINE; line < end && !first; line += CACHE_LINE)
    for (const struct small_static *array = LOAD(*small_static_bucket(line)); array;
         array = array->next)
      if (meets(array, begin, end) && PEEK(array->begin) < line + CACHE_LINE &&
          (!first || PEEK(array->begin) < PEEK(first->begin)))
        first = array;
  return first;
}
