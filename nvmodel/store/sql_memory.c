/* Keeps the small blocks that SQLite frees, for it to use again. It takes and frees thousands to
 * compile one statement, far more than malloc caches, and Debian builds it without its own cache.
 */
#include "nvmodel/store/sql_memory.h"

#include <sqlite3.h>
#include <stddef.h>
#include <stdlib.h>

/* SQLite needs no more alignment than that of a pointer. */
union header {
  size_t size;
  union header *next; /* while it is kept */
};

enum { STEP = 16, LARGEST_KEPT = 1024 };

static _Thread_local union header *kept[LARGEST_KEPT / STEP + 1];

static int round_up(int size) { return (size + STEP - 1) & -STEP; }
static int size_of(void *block) { return (int)((union header *)block)[-1].size; }

static void *take(int wanted) {
  size_t size = round_up(wanted);
  union header *header = size <= LARGEST_KEPT ? kept[size / STEP] : NULL;
  if (header)
    kept[size / STEP] = header->next;
  else if (!(header = malloc(sizeof *header + size)))
    return NULL;
  header->size = size;
  return header + 1;
}

static void give_back(void *block) {
  union header *header = (union header *)block - 1;
  size_t size = header->size;
  if (size > LARGEST_KEPT) {
    free(header);
    return;
  }
  header->next = kept[size / STEP];
  kept[size / STEP] = header;
}

static void *resize(void *block, int wanted) {
  size_t size = round_up(wanted);
  union header *header = realloc((union header *)block - 1, sizeof *header + size);
  if (!header) return NULL;
  header->size = size;
  return header + 1;
}

static int start(void *unused __attribute__((unused))) { return SQLITE_OK; }

void sql_memory_configure(void) {
  /* Counting its memory makes SQLite lock a mutex for each allocation. */
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3_config(SQLITE_CONFIG_MALLOC, &(sqlite3_mem_methods){take, give_back, resize, size_of,
                                                              round_up, start, NULL, NULL});
}
