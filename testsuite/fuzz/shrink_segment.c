/* Copies a segment from standard input without its spare room, its libraries and most records of
 * each kind, so that the fuzzer's changes land on something that is read. */
#include "format/control.h"
#include "format/events.h"
#include "format/records.h"
#include "format/segment.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum { RECORDS_OF_A_SORT = 4, COUNTS = 40 };

static const size_t entry_sizes[] = {[CHUNK_MODULES] = sizeof(struct segment_module),
                                     [CHUNK_UNITS] = sizeof(struct segment_unit),
                                     [CHUNK_THREADS] = sizeof(struct segment_thread),
                                     [CHUNK_NODES] = sizeof(struct segment_node),
                                     [CHUNK_CONTEXTS] = sizeof(struct segment_context),
                                     [CHUNK_RECORDS] = sizeof(struct segment_record),
                                     [CHUNK_NAMES] = sizeof(struct segment_name),
                                     [CHUNK_ADDRESSES] = sizeof(struct segment_address),
                                     [CHUNK_STEERING] = sizeof(struct segment_steering),
                                     [CHUNK_PARAMETERS] = sizeof(struct segment_parameter),
                                     [CHUNK_CHANGES] = sizeof(struct segment_change),
                                     [CHUNK_FAMILIES] = sizeof(struct segment_family),
                                     [CHUNK_EVENTS] = sizeof(struct segment_event),
                                     [CHUNK_MACHINE] = sizeof(struct segment_machine),
                                     [CHUNK_SIZE_LOG] = sizeof(struct segment_size),
                                     [CHUNK_CHECKS] = sizeof(struct segment_check)};

static bool is_wanted(uint32_t kind, const void *entry) {
  static unsigned modules, records[UINT8_MAX + 1][UINT8_MAX + 1];
  const struct segment_record *record = entry;
  if (kind == CHUNK_MODULES) return !modules++;
  if (kind != CHUNK_RECORDS) return true;
  return records[record->kind][record->variant]++ <
         (record->kind == RECORD_COUNT ? COUNTS : RECORDS_OF_A_SORT);
}

static void add_chunk(GByteArray *out, const struct segment_chunk *chunk) {
  if (chunk->kind >= G_N_ELEMENTS(entry_sizes))
    g_error("no size for chunks of kind %u", chunk->kind);
  size_t size = entry_sizes[chunk->kind];
  g_autoptr(GByteArray) kept = g_byte_array_new();
  for (uint32_t i = 0; i < chunk->count; i++) {
    const uint8_t *entry = (const uint8_t *)(chunk + 1) + i * size;
    if (is_wanted(chunk->kind, entry)) g_byte_array_append(kept, entry, size);
  }
  if (!kept->len) return;
  struct segment_chunk head = {chunk->kind, sizeof head + kept->len, kept->len / size,
                               chunk->thread};
  g_byte_array_append(out, (const uint8_t *)&head, sizeof head);
  g_byte_array_append(out, kept->data, kept->len);
}

int main(void) {
  g_autofree char *bytes = NULL;
  if (!g_file_get_contents("/dev/stdin", &bytes, NULL, NULL)) return 1;
  const struct segment_header *header = (const void *)bytes;
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_byte_array_append(out, (const uint8_t *)header, sizeof *header);
  for (uint64_t at = sizeof *header; at < header->used;) {
    const struct segment_chunk *chunk = (const void *)(bytes + at);
    if (!chunk->size) break;
    add_chunk(out, chunk);
    at += chunk->size;
  }
  struct segment_header *copy = (void *)out->data;
  copy->used = out->len;
  return fwrite(out->data, out->len, 1, stdout) != 1;
}
