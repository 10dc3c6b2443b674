/* Writes this process's segment. It starts in private memory and becomes a file, at the same
 * address, once it is worth one: shells and other short helpers then leave nothing behind. */
#ifndef PARLANCE_MAPRT_SEGMENT_SEGMENT_H
#define PARLANCE_MAPRT_SEGMENT_SEGMENT_H

#include "format/segment.h"
#include "maprt/os/log.h"

/* Entries of one kind, with one writer at a time. Set the first two or three members. */
struct series {
  enum chunk_kind kind;
  uint32_t entry_size;
  uint32_t thread;
  uint32_t count;
  uint32_t chunk_size;
  struct segment_chunk *chunk;
};

extern HIDDEN struct segment_header *segment;

/* Starts an empty segment, in place of the parent's after a fork. */
bool segment_begin(void);
/* Keeps the segment to a small share of the limit, before it begins or after. */
void segment_fit(uint64_t memory_limit);
bool segment_is_published(void);
/* Moves the segment into a new file. No other thread may be writing. */
bool segment_publish(const char *path);
/* Tells the merge that a process is missing. It needs no descriptor, and no block of the disk. */
void segment_publish_empty(const char *path);
/* Waits until the file system has it all: a network's shows other hosts no mapped page before. */
void segment_flush(void);
/* Fills the empty file of a segment that could not be mapped. */
void segment_save(const char *path);
void segment_count_loss(enum segment_loss loss);

/* The zeroed next entry, which readers see after `series_commit`; null if there is no room. */
void *series_next(struct series *series);
void series_commit(struct series *series);
/* Both at once, for an entry that is ready. Returns the copy, or null if there is no room. */
void *series_add(struct series *series, const void *entry);
/* Forgets the chunks, which belong to another process or thread. */
void series_restart(struct series *series);

#endif
