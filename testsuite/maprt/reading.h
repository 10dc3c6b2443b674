/* Reads a segment back, for the tests. */
#ifndef PARLANCE_TESTSUITE_MAPRT_READING_H
#define PARLANCE_TESTSUITE_MAPRT_READING_H

#include "format/records.h"
#include "format/segment.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

enum { ANY = -1 };

struct query {
  enum record_kind kind;
  long key;
  long context;
  long last_slot; /* of the record's node; zero for the empty set */
  long variant;
};

struct total {
  uint64_t events;
  uint64_t amount;
  bool estimated;
};

/* The entry with this index among those of its kind, or null. */
const void *entry_at(const struct segment_header *header, enum chunk_kind kind, size_t size,
                     size_t index);
const struct segment_context *context_with_id(const struct segment_header *header, uint32_t id);
struct total total_of(const struct segment_header *header, struct query query);

#endif
