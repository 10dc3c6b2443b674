/* Small changes are left out, and a context that keeps changing is given up. */
#include "maprt/memory/size_log.h"

enum { MOST_ENTRIES = 1 << 14, MOST_OF_A_CONTEXT = 1 << 10, LOGGED_CONTEXTS = 1 << 12 };

/* What the log says of each context so far. */
static struct logged_context {
  uint64_t bytes, peak_bytes;
  uint32_t count;
} contexts[LOGGED_CONTEXTS];
static uint32_t entry_count;
static struct series entries = {.kind = CHUNK_SIZE_LOG, .entry_size = sizeof(struct segment_size)};

void size_log_restart(void) {
  series_restart(&entries);
  /* Merely reading all of the table would cost each child two dozen page faults. */
  for (struct logged_context *logged = contexts; entry_count && logged < contexts + LOGGED_CONTEXTS;
       logged++) {
    entry_count -= logged->count;
    if (logged->count) *logged = (struct logged_context){0};
  }
}

static bool has_room(const struct logged_context *logged) {
  return PEEK(logged->count) < MOST_OF_A_CONTEXT && PEEK(entry_count) < MOST_ENTRIES;
}

static void add(struct logged_context *logged, uint32_t context, uint64_t bytes) {
  if (!has_room(logged)) return;
  bool is_last = ADD(logged->count, 1) == MOST_OF_A_CONTEXT;
  if (ADD(entry_count, 1) == MOST_ENTRIES) is_last = true;
  series_add(&entries, &(struct segment_size){context, is_last, bytes});
  POKE(logged->bytes, bytes);
  if (bytes > logged->peak_bytes) logged->peak_bytes = bytes;
}

void size_log_note(const struct segment_context *entry, uint64_t bytes) {
  if (entry->id >= LOGGED_CONTEXTS) return;
  struct logged_context *logged = &contexts[entry->id];
  if (!has_room(logged)) return;
  uint64_t before = PEEK(logged->bytes), peak = PEEK(entry->peak_bytes);
  uint64_t change = bytes > before ? bytes - before : before - bytes;
  if (change <= (bytes ? peak / SIZE_LOG_DIVISOR : 0)) return;
  if (tables_are_held() || !tables_lock()) return;
  if (peak > bytes && peak > logged->peak_bytes) add(logged, entry->id, peak);
  add(logged, entry->id, bytes);
  tables_unlock();
}
