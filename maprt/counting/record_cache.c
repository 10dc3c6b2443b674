/* Fills and empties a thread's shortcuts. */
#include "maprt/counting/record_cache.h"

enum { PER_PAGE = SYSTEM_PAGE / sizeof(void *) };

static void put(struct shortcuts *shortcuts, uint32_t index, struct segment_record *record) {
  shortcuts->used_pages |= 1U << index / PER_PAGE;
  shortcuts->by_key[index] = record;
}

void shortcuts_add(struct shortcuts *shortcuts, struct segment_record *record) {
  uint32_t index = shortcut_index(record->node, (uint32_t)record->where, record->context);
  if (shortcuts->by_key[index]) put(shortcuts, index ^ SHORTCUTS / 2, shortcuts->by_key[index]);
  put(shortcuts, index, record);
}

/* Most of many threads have used few pages, and the others should stay untouched. */
void shortcuts_clear(struct shortcuts *shortcuts) {
  if (!shortcuts->used_pages) return;
  for (int i = 0; i < ALL_PLACES; i++)
    if (shortcuts->places[i].key) shortcuts->places[i].key = 0;
  for (unsigned page = 0; page < SHORTCUTS / PER_PAGE; page++)
    for (unsigned i = 0; shortcuts->used_pages >> page & 1 && i < PER_PAGE; i++)
      shortcuts->by_key[page * PER_PAGE + i] = NULL;
  shortcuts->used_pages = 0;
}
