/* Gathers the entries of a segment's chunks by kind. It copies rather than maps, since a process
 * that outlives the run may still be writing. */
#include "nvmodel/segment_file.h"

#include <stdio.h>
#include <string.h>

static GArray *entries_of(struct segment_file *segment, uint32_t kind) {
  switch (kind) {
  case CHUNK_MODULES: return segment->modules;
  case CHUNK_UNITS: return segment->units;
  case CHUNK_THREADS: return segment->threads;
  case CHUNK_NODES: return segment->nodes;
  case CHUNK_CONTEXTS: return segment->contexts;
  case CHUNK_RECORDS: return segment->records;
  case CHUNK_NAMES: return segment->names;
  default: return NULL;
  }
}

static bool read_chunk(struct segment_file *segment, const struct segment_chunk *chunk, FILE *in) {
  GArray *entries = entries_of(segment, chunk->kind);
  if (!entries) return chunk->kind == CHUNK_UNUSED;
  bool records = chunk->kind == CHUNK_RECORDS;
  size_t size = records ? sizeof(struct segment_record) : g_array_get_element_size(entries);
  if (chunk->count > (chunk->size - sizeof *chunk) / size) return false;
  for (uint32_t i = 0; i < chunk->count; i++) {
    union {
      struct segment_module largest;
      struct thread_record of_thread;
    } entry;
    if (fread(&entry, size, 1, in) != 1) return false;
    if (records) entry.of_thread.thread = chunk->thread;
    g_array_append_val(entries, entry);
  }
  return true;
}

static bool read_chunks(struct segment_file *segment, FILE *in) {
  struct segment_chunk chunk;
  for (uint64_t at = sizeof segment->header; at + sizeof chunk <= segment->header.used;
       at += chunk.size) {
    if (fseeko(in, at, SEEK_SET) != 0 || fread(&chunk, sizeof chunk, 1, in) != 1) return false;
    if (chunk.kind == CHUNK_UNUSED && !chunk.size) break;
    if (chunk.size < sizeof chunk || !read_chunk(segment, &chunk, in)) return false;
  }
  return true;
}

static int compare_threads(const void *left, const void *right) {
  const struct thread_record *a = left, *b = right;
  return (a->thread > b->thread) - (a->thread < b->thread);
}

static struct segment_file *new_segment(const struct segment_header *header) {
  struct segment_file *segment = g_new(struct segment_file, 1);
  segment->header = *header;
  segment->modules = g_array_new(FALSE, FALSE, sizeof(struct segment_module));
  segment->units = g_array_new(FALSE, FALSE, sizeof(struct segment_unit));
  segment->threads = g_array_new(FALSE, FALSE, sizeof(struct segment_thread));
  segment->nodes = g_array_new(FALSE, FALSE, sizeof(struct segment_node));
  segment->contexts = g_array_new(FALSE, FALSE, sizeof(struct segment_context));
  segment->names = g_array_new(FALSE, FALSE, sizeof(struct segment_name));
  segment->records = g_array_new(FALSE, FALSE, sizeof(struct thread_record));
  return segment;
}

static struct segment_file *read_segment(FILE *in, const char **fault) {
  struct segment_header header;
  *fault = "is damaged";
  if (fread(&header, sizeof header, 1, in) != 1) return NULL;
  if (memcmp(header.magic, SEGMENT_MAGIC, sizeof header.magic) != 0) return NULL;
  if (header.version != SEGMENT_VERSION) {
    *fault = "comes from another version of Parlance";
    return NULL;
  }
  struct segment_file *segment = new_segment(&header);
  segment->is_damaged = !read_chunks(segment, in);
  if (!segment->is_damaged) *fault = NULL;
  g_array_sort(segment->records, compare_threads);
  for (unsigned i = 0; i < segment->modules->len; i++) {
    struct segment_module *module = &g_array_index(segment->modules, struct segment_module, i);
    module->path[sizeof module->path - 1] = '\0';
    module->build_id_size = MIN(module->build_id_size, sizeof module->build_id);
  }
  for (unsigned i = 0; i < segment->names->len; i++) {
    struct segment_name *name = &g_array_index(segment->names, struct segment_name, i);
    name->text[sizeof name->text - 1] = '\0';
  }
  return segment;
}

struct segment_file *segment_file_read(const char *path, const char **fault) {
  FILE *in = fopen(path, "rbe");
  *fault = "cannot be read";
  if (!in) return NULL;
  struct segment_file *segment = read_segment(in, fault);
  fclose(in);
  return segment;
}

void segment_file_free(struct segment_file *segment) {
  if (!segment) return;
  for (uint32_t kind = CHUNK_MODULES; kind <= CHUNK_NAMES; kind++)
    g_array_unref(entries_of(segment, kind));
  g_free(segment);
}

void segment_file_move(struct segment_file *segment, uint64_t start_time) {
  uint64_t shift = start_time - segment->header.start_time;
  segment->header.start_time += shift;
  segment->header.last_time += shift;
  for (unsigned i = 0; i < segment->threads->len; i++) {
    struct segment_thread *thread = &g_array_index(segment->threads, struct segment_thread, i);
    thread->start_time += shift;
    if (thread->end_time) thread->end_time += shift;
    if (thread->wait_start) thread->wait_start += shift;
  }
}

const char *segment_program(const struct segment_file *segment) {
  const GArray *modules = segment->modules;
  return modules->len ? g_array_index(modules, struct segment_module, 0).path : "";
}

bool segment_was_cut_short(const struct segment_file *segment) {
  return segment->units->len && (segment->is_damaged || !(segment->header.flags & SEGMENT_ENDED));
}
