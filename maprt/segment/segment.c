/* The segment's mapping, its file and its chunks. */
#include "maprt/segment/segment.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum { SEGMENT_CAPACITY = 256 << 20, FIRST_CHUNK_ENTRIES = 8, LARGE_CHUNK = 32 << 10 };

enum { SHARE_OF_MEMORY_LIMIT = 32, SMALLEST_CAPACITY = 1 << 20 };

struct segment_header *segment;
static uint64_t reserved = SEGMENT_CAPACITY;
static uint64_t capacity;
static bool published;

static bool map_over_segment(uint64_t size, int flags, long descriptor) {
  return system_map((uintptr_t)segment, size, PROT_READ | PROT_WRITE, flags | MAP_FIXED,
                    descriptor) >= 0;
}

void segment_fit(uint64_t memory_limit) {
  uint64_t size =
      (memory_limit / SHARE_OF_MEMORY_LIMIT + SMALLEST_CAPACITY) & -(uint64_t)SYSTEM_PAGE;
  if (size >= reserved) return;
  if (segment) {
    if (size < capacity) STORE(capacity, size);
    /* Other threads may be claiming chunks by the old capacity. */
    size = (greater(LOAD(segment->used), size) + SMALLEST_CAPACITY) & -(uint64_t)SYSTEM_PAGE;
    if (size >= reserved) return;
    system_release((char *)segment + size, reserved - size);
  }
  reserved = size;
}

bool segment_begin(void) {
  if (!segment) {
    segment = system_reserve(reserved);
    if (!segment) return false;
  } else if (!map_over_segment(reserved, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1)) {
    return false;
  }
  published = false;
  capacity = reserved;
  for (size_t i = 0; i < sizeof segment->magic; i++) segment->magic[i] = SEGMENT_MAGIC[i];
  segment->version = SEGMENT_VERSION;
  segment->used = sizeof *segment;
  segment->start_time = segment->last_time = system_time(CLOCK_MONOTONIC);
  segment->pid = (int32_t)system_call(SYS_getpid, 0, 0, 0, 0);
  segment->parent_pid = (int32_t)system_call(SYS_getppid, 0, 0, 0, 0);
  return true;
}

bool segment_is_published(void) { return published; }

/* Going over the limit on file size would raise SIGXFSZ. */
static uint64_t allowed_file_size(void) {
  return lesser(system_limit(RLIMIT_FSIZE), reserved) & -(uint64_t)SYSTEM_PAGE;
}

static bool move_into(long descriptor) {
  uint64_t size = allowed_file_size();
  long filled = (long)((segment->used + SYSTEM_PAGE - 1) & -(uint64_t)SYSTEM_PAGE);
  if (size < (uint64_t)filled) return false;
  if (system_call(SYS_write, descriptor, (long)segment, filled, 0) != filled) return false;
  if (system_call(SYS_ftruncate, descriptor, (long)size, 0, 0) < 0) return false;
  /* A failed fixed mapping may destroy the old one, so first see that this file can be mapped. */
  long trial = system_map(0, filled, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor);
  if (trial < 0) return false;
  system_release((void *)trial, (size_t)filled);
  if (!map_over_segment(size, MAP_SHARED, descriptor)) return false;
  /* Reading ahead would fill the page cache with the hole, and a core file needs none of it. */
  system_call(SYS_madvise, (long)segment, (long)size, MADV_RANDOM, 0);
  system_call(SYS_madvise, (long)segment, (long)size, MADV_DONTDUMP, 0);
  capacity = size;
  return true;
}

bool segment_publish(const char *path) {
  long descriptor = system_open(AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL);
  if (descriptor < 0) return false;
  published = move_into(descriptor);
  system_close(descriptor);
  if (!published) system_call(SYS_unlinkat, AT_FDCWD, (long)path, 0, 0);
  LOG("segment %s: %s", published ? "published" : "not mapped", path);
  return published;
}
void segment_publish_empty(const char *path) {
  system_call(SYS_mknodat, AT_FDCWD, (long)path, S_IFREG | 0600, 0);
}

void segment_flush(void) {
  system_call(SYS_msync, (long)segment, (long)LOAD(segment->used), MS_SYNC, 0);
}

void segment_save(const char *path) {
  long size = (long)LOAD(segment->used);
  if (allowed_file_size() < (uint64_t)size) return;
  long descriptor = system_open(AT_FDCWD, path, O_WRONLY);
  if (descriptor < 0) return;
  if (system_call(SYS_write, descriptor, (long)segment, size, 0) != size)
    system_call(SYS_ftruncate, descriptor, 0, 0, 0);
  system_close(descriptor);
}

void segment_count_loss(enum segment_loss loss) {
  static const char *const names[LOSS_KINDS] = {
      "nodes",      "contexts",    "records",        "threads",  "arrays",
      "sampler",    "interrupted", "heat bins",      "names",    "disk",
      "unfinished", "sandbox",     "suballocations", "counters", "logged counts"};
  _Static_assert(LOSS_LOGGED_COUNTS == 14, "the names are in order");
  uint64_t count = ADD(segment->losses[loss], 1);
  if (!(count & (count - 1))) LOG("loss: %s, %lu so far", names[loss], count);
}

/* Takes the disk space now, where a lack of it is an error and not a SIGBUS. */
static bool back_with_disk(uint64_t offset, uint64_t size) {
  uint64_t begin = (offset + SYSTEM_PAGE - 1) & -(uint64_t)SYSTEM_PAGE;
  if (!published || offset + size <= begin) return true;
  long result = system_call(SYS_madvise, (long)((char *)segment + begin),
                            (long)(offset + size - begin), MADV_POPULATE_WRITE, 0);
  return result == 0 || result == -EINVAL; /* kernels before 5.14 cannot tell */
}

static struct segment_chunk *claim_chunk(uint32_t size) {
  uint64_t offset = LOAD(segment->used);
  do {
    if (offset + size > LOAD(capacity)) return NULL;
    if (!back_with_disk(offset, size)) {
      STORE(capacity, offset);
      segment_count_loss(LOSS_DISK);
      return NULL;
    }
  } while (!REPLACE(segment->used, &offset, offset + size));
  return (struct segment_chunk *)((char *)segment + offset);
}

/* Chunks start small and double, since most of many threads have little to record. */
static bool extend(struct series *series) {
  uint32_t size = series->chunk_size;
  if (size == 0)
    size = sizeof(struct segment_chunk) + FIRST_CHUNK_ENTRIES * series->entry_size;
  else if (size < LARGE_CHUNK)
    size *= 2;
  struct segment_chunk *chunk = claim_chunk(size);
  if (!chunk) return false;
  chunk->size = size;
  chunk->thread = series->thread;
  STORE(chunk->kind, series->kind);
  series->chunk = chunk;
  series->chunk_size = size;
  series->count = 0;
  return true;
}

void *series_next(struct series *series) {
  size_t end = sizeof(struct segment_chunk) + (size_t)(series->count + 1) * series->entry_size;
  if (end > series->chunk_size && !extend(series)) return NULL;
  return (char *)(series->chunk + 1) + (size_t)series->count * series->entry_size;
}

void series_commit(struct series *series) {
  STORE(series->chunk->count, ++series->count);
  ASSERT(sizeof *series->chunk + (size_t)series->count * series->entry_size <= series->chunk->size);
}

/* By hand, since a request may not call the C library. Every entry is whole words. */
void *series_add(struct series *series, const void *entry) {
  typedef uint32_t word __attribute__((may_alias));
  ASSERT(series->entry_size % sizeof(word) == 0);
  word *copy = series_next(series);
  if (!copy) return NULL;
  for (size_t i = 0; i < series->entry_size / sizeof *copy; i++) copy[i] = ((const word *)entry)[i];
  series_commit(series);
  return copy;
}

void series_restart(struct series *series) {
  series->chunk = NULL;
  series->count = series->chunk_size = 0;
}
