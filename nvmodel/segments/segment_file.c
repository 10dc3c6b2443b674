/* Gathers the entries of a segment's chunks by kind. It copies rather than maps, since a process
 * that outlives the run may still be writing. */
#include "nvmodel/segments/segment_file.h"

#include "format/settings.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define KEPT_IN(member, type) {offsetof(struct segment_file, member), sizeof(struct type)}

static const struct {
  size_t offset, entry_size;
} lists[] = {[CHUNK_MODULES] = KEPT_IN(modules, segment_module),
             [CHUNK_UNITS] = KEPT_IN(units, segment_unit),
             [CHUNK_THREADS] = KEPT_IN(threads, segment_thread),
             [CHUNK_NODES] = KEPT_IN(nodes, segment_node),
             [CHUNK_CONTEXTS] = KEPT_IN(contexts, segment_context),
             [CHUNK_RECORDS] = KEPT_IN(records, thread_record),
             [CHUNK_NAMES] = KEPT_IN(names, segment_name),
             [CHUNK_ADDRESSES] = KEPT_IN(addresses, segment_address),
             [CHUNK_STEERING] = KEPT_IN(steering, segment_steering),
             [CHUNK_PARAMETERS] = KEPT_IN(parameters, segment_parameter),
             [CHUNK_CHANGES] = KEPT_IN(changes, segment_change),
             [CHUNK_FAMILIES] = KEPT_IN(families, segment_family),
             [CHUNK_EVENTS] = KEPT_IN(events, segment_event),
             [CHUNK_MACHINE] = KEPT_IN(machine, segment_machine),
             [CHUNK_SIZE_LOG] = KEPT_IN(size_log, segment_size),
             [CHUNK_CHECKS] = KEPT_IN(checks, segment_check)};

static GArray **list_of(struct segment_file *segment, uint32_t kind) {
  return (GArray **)((char *)segment + lists[kind].offset);
}

union batch {
  struct segment_record records[512];
  struct segment_module largest;
};

struct reader {
  struct segment_file *segment;
  enum segment_depth depth;
  int fd;
  GArray *chunks; /* struct placed_chunk */
};

struct placed_chunk {
  struct segment_chunk chunk;
  uint64_t offset; /* of its entries */
};

/* Returns how many whole ones there were. */
static size_t read_entries(const struct reader *reader, void *entries, size_t size, size_t count,
                           uint64_t offset) {
  ssize_t bytes = pread(reader->fd, entries, size * count, (off_t)offset);
  return bytes < 0 ? 0 : (size_t)bytes / size;
}

static void add_heat_sample(GArray *heat_samples, const struct segment_record *record) {
  struct heat_sample heat_sample = {record->context, record->heat.bin - record->heat.bins_before,
                                    record->heat.bin, record->heat_use, record->heat.samples};
  if (record->heat_use == HEAT_STALLED) heat_sample.amount = record->heat.weight / 1e9;
  if (record->heat_use == HEAT_FIRST_TOUCH) heat_sample.amount = record->heat.weight;
  g_array_append_val(heat_samples, heat_sample);
}

static void keep(const struct reader *reader, const struct segment_chunk *chunk,
                 const union batch *batch, size_t count) {
  GArray *entries = *list_of(reader->segment, chunk->kind);
  if (chunk->kind != CHUNK_RECORDS) {
    g_array_append_vals(entries, batch, count);
    return;
  }
  GArray *heat_samples = reader->depth == DEPTH_ALL
                             ? map_list(reader->segment->heat_samples,
                                        GUINT_TO_POINTER(chunk->thread), sizeof(struct heat_sample))
                             : NULL;
  for (size_t i = 0; i < count; i++) {
    const struct segment_record *record = &batch->records[i];
    if (record->kind == RECORD_STALL_ADDRESS && reader->depth != DEPTH_ALL) continue;
    if (record->kind != RECORD_HEAT)
      g_array_append_val(entries, ((struct thread_record){*record, chunk->thread}));
    else if (heat_samples && record->heat.bin < SEGMENT_HEAT_BINS &&
             record->heat.bins_before <= record->heat.bin)
      add_heat_sample(heat_samples, record);
  }
}

static bool read_chunk(const struct reader *reader, struct placed_chunk placed) {
  const struct segment_chunk *chunk = &placed.chunk;
  if (chunk->kind == CHUNK_UNUSED || chunk->kind >= G_N_ELEMENTS(lists))
    return chunk->kind == CHUNK_UNUSED;
  if (reader->depth == DEPTH_NO_RECORDS && chunk->kind == CHUNK_RECORDS) return true;
  if (reader->depth < DEPTH_NO_HEAT_MAPS && chunk->kind == CHUNK_EVENTS) return true;
  size_t size =
      chunk->kind == CHUNK_RECORDS ? sizeof(struct segment_record) : lists[chunk->kind].entry_size;
  if (chunk->count > (chunk->size - sizeof *chunk) / size) return false;
  union batch batch;
  for (size_t done = 0; done < chunk->count;) {
    size_t wanted = MIN(chunk->count - done, sizeof batch / size);
    size_t count = read_entries(reader, &batch, size, wanted, placed.offset + done * size);
    keep(reader, chunk, &batch, count);
    if (count < wanted) return false;
    done += count;
  }
  return true;
}

static bool find_chunks(const struct reader *reader) {
  struct segment_chunk chunk;
  for (uint64_t at = sizeof(struct segment_header);
       at + sizeof chunk <= reader->segment->header.used; at += chunk.size) {
    if (!read_entries(reader, &chunk, sizeof chunk, 1, at)) return false;
    if (chunk.kind == CHUNK_UNUSED && !chunk.size) break;
    if (chunk.size < sizeof chunk) return false;
    struct placed_chunk placed = {chunk, at + sizeof chunk};
    bool is_last = reader->depth == DEPTH_FIRST_UNITS && chunk.kind == CHUNK_UNITS && chunk.count;
    g_array_append_val(reader->chunks, placed);
    if (is_last) break;
  }
  return true;
}

/* Records come last, by thread. The sort is stable. */
static int compare_chunks(const void *left, const void *right) {
  const struct segment_chunk *a = left, *b = right;
  int64_t first = a->kind == CHUNK_RECORDS ? (int64_t)a->thread : -1;
  int64_t second = b->kind == CHUNK_RECORDS ? (int64_t)b->thread : -1;
  return (first > second) - (first < second);
}

static bool read_chunks(const struct reader *reader) {
  bool is_whole = find_chunks(reader);
  g_array_sort(reader->chunks, compare_chunks);
  FOR_EACH(struct placed_chunk, placed, reader->chunks) { is_whole &= read_chunk(reader, *placed); }
  return is_whole;
}

static struct segment_file *new_segment(const struct segment_header *header) {
  struct segment_file *segment = g_new0(struct segment_file, 1);
  segment->header = *header;
  for (uint32_t kind = CHUNK_MODULES; kind < G_N_ELEMENTS(lists); kind++)
    *list_of(segment, kind) = g_array_new(FALSE, FALSE, lists[kind].entry_size);
  segment->heat_samples = map_of_lists();
  return segment;
}

#define END_TEXT(text) ((text)[sizeof(text) - 1] = '\0')

static void end_texts(const struct segment_file *segment) {
  FOR_EACH(struct segment_machine, machine, segment->machine) {
    END_TEXT(machine->host);
    END_TEXT(machine->boot_id);
  }
  FOR_EACH(struct segment_module, module, segment->modules) {
    END_TEXT(module->path);
    module->build_id_size = MIN(module->build_id_size, sizeof module->build_id);
  }
  FOR_EACH(struct segment_name, name, segment->names) { END_TEXT(name->text); }
  FOR_EACH(struct segment_steering, steering, segment->steering) {
    END_TEXT(steering->focus);
    END_TEXT(steering->phase);
  }
  FOR_EACH(struct segment_parameter, parameter, segment->parameters) {
    END_TEXT(parameter->name);
    END_TEXT(parameter->choices);
  }
  FOR_EACH(struct segment_change, change, segment->changes) {
    END_TEXT(change->before.text);
    END_TEXT(change->after.text);
  }
}

static struct segment_file *read_segment(int fd, enum segment_depth depth, const char **fault) {
  struct segment_header header;
  *fault = "is damaged";
  if (read(fd, &header, sizeof header) != sizeof header) return NULL;
  if (memcmp(header.magic, SEGMENT_MAGIC, sizeof header.magic) != 0) return NULL;
  if (header.version != SEGMENT_VERSION) {
    *fault = "comes from another version of Parlance";
    return NULL;
  }
  struct segment_file *segment = new_segment(&header);
  g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(struct placed_chunk));
  segment->is_damaged = !read_chunks(&(struct reader){segment, depth, fd, chunks});
  if (!segment->is_damaged) *fault = NULL;
  end_texts(segment);
  return segment;
}

static void add_paths(GStrvBuilder *paths, const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_str_has_suffix(name, SEGMENT_SUFFIX) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      g_strv_builder_add(paths, path);
  }
}

char **segment_paths(const char *folder) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_autofree char *fallback = g_build_filename(folder, SEGMENT_FALLBACK_LINK, NULL);
  add_paths(paths, folder);
  add_paths(paths, fallback);
  return g_strv_builder_end(paths);
}

struct segment_file *segment_file_read(const char *path, enum segment_depth depth,
                                       const char **fault) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  *fault = "cannot be read";
  if (fd < 0) return NULL;
  struct segment_file *segment = read_segment(fd, depth, fault);
  close(fd);
  return segment;
}

void segment_file_free(struct segment_file *segment) {
  if (!segment) return;
  for (uint32_t kind = CHUNK_MODULES; kind < G_N_ELEMENTS(lists); kind++)
    g_array_unref(*list_of(segment, kind));
  g_hash_table_unref(segment->heat_samples);
  g_free(segment);
}

static void move_event(struct segment_event *event, uint64_t shift) {
  event->begin += shift;
  if (event->end && event->kind != EVENT_SAMPLE) event->end += shift;
  if (event->kind == EVENT_WAIT || event->kind == EVENT_START) event->release_time += shift;
}

void segment_file_move(struct segment_file *segment, uint64_t start_time) {
  uint64_t shift = start_time - segment->header.start_time;
  segment->header.start_time += shift;
  segment->header.last_time += shift;
  FOR_EACH(struct segment_event, event, segment->events) { move_event(event, shift); }
  FOR_EACH(struct segment_steering, steering, segment->steering) { steering->totals.time += shift; }
  FOR_EACH(struct segment_change, change, segment->changes) { change->totals.time += shift; }
  FOR_EACH(struct segment_thread, thread, segment->threads) {
    thread->start_time += shift;
    if (thread->end_time) thread->end_time += shift;
    if (thread->wait_start) thread->wait_start += shift;
  }
}

const char *segment_program(const struct segment_file *segment) {
  const GArray *modules = segment->modules;
  return modules->len ? g_array_index(modules, struct segment_module, 0).path : "";
}

bool segment_lacks_counts(const struct segment_file *segment) {
  const uint64_t *losses = segment->header.losses;
  bool has_losses = losses[LOSS_RECORDS] || losses[LOSS_THREADS] || losses[LOSS_INTERRUPTED] ||
                    losses[LOSS_UNFINISHED] || losses[LOSS_SANDBOX];
  return segment_was_cut_short(segment) || (segment->units->len && has_losses);
}

bool segment_was_cut_short(const struct segment_file *segment) {
  return segment->units->len && (segment->is_damaged || !(segment->header.flags & SEGMENT_ENDED));
}
