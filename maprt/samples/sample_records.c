/* Adds a sample to its record, and to the heat map and the history. */
#include "maprt/samples/sample_records.h"

#include "maprt/arch/peek.h"
#include "maprt/memory/arrays.h"
#include "maprt/memory/heat_maps.h"
#include "maprt/samples/stall_addresses.h"

enum { CHUNK_ALIGNMENT = 16, SMALLEST_CHUNK = 32, CHUNK_FLAGS = 7 };

/* The map does not know where a small block starts. Where all of a context's have one size, the
 * header in which glibc's allocator keeps that size gives it away. */
static uintptr_t start_of_small_block(uint32_t context, uintptr_t address) {
  uint64_t size = heap_header_size ? context_uniform_size(context) : 0;
  if (size == 0 || size >= SHADOW_SMALL_LIMIT) return 0;
  uint64_t chunk = (size + heap_header_size + CHUNK_ALIGNMENT - 1) & -(uint64_t)CHUNK_ALIGNMENT;
  if (chunk < SMALLEST_CHUNK) chunk = SMALLEST_CHUNK;
  uint64_t header;
  for (uintptr_t at = address & -(uintptr_t)CHUNK_ALIGNMENT; address - at < size;
       at -= CHUNK_ALIGNMENT)
    if (peek_memory(&header, at - sizeof header, sizeof header) &&
        (header & ~(uint64_t)CHUNK_FLAGS) == chunk)
      return at;
  return 0;
}

static void add_to_history(struct thread *thread, const struct segment_record *sample,
                           uint64_t now) {
  uint64_t bin = (now - segment->start_time) / SEGMENT_BIN_TIME;
  uint8_t scale = 0;
  for (; bin >= SEGMENT_TIME_BINS; bin /= 2) scale++;
  records_add(&thread->side_records,
              (struct segment_record){RECORD_HISTORY, .bin_scale = scale, .node = sample->node,
                                      .context = sample->context,
                                      .history = {bin, .time = sample->sample.time}});
}

void sample_records_add(struct thread *thread, struct segment_record sample, struct finding found,
                        uint64_t now) {
  uint64_t time = sample.sample.time;
  if (time) add_to_history(thread, &sample, now);
  heat_note(thread, found.array, found.address, (struct heat_sample){HEAT_STALLED, 0, 1, time});
  uintptr_t begin = found.array.begin;
  if (!begin && found.array.owner && found.address)
    begin = start_of_small_block(found.array.owner, found.address);
  if (found.address && found.kind != SAMPLE_IN_FAULT)
    stall_addresses_note(thread, &sample, (struct stall){found.address, begin, found.access});
  if (found.array.owner) sample.flags = RECORD_NO_OFFSET;
  struct segment_record *record = context_is_symbol(sample.context)
                                      ? records_find_for_offset(&thread->records, sample)
                                      : records_find(&thread->records, sample);
  if (!record) return;
  record->sample.samples++;
  record->sample.time += time;
  span_extend(&record->sample.span, now);
  if (!begin) return;
  record->flags &= ~RECORD_NO_OFFSET;
  record->sample.offset = found.address - begin;
}
