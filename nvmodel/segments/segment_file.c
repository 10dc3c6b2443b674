/* Gathers the entries of a segment's chunks by kind. It copies rather than maps, since a process
 * that outlives the run may still be writing. */
#include "nvmodel/segments/segment_file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static GArray *entries_of(struct segment_file *segment, uint32_t kind) {
  switch (kind) {
  case CHUNK_MODULES: return segment->modules;
  case CHUNK_UNITS: return segment->units;
  case CHUNK_THREADS: return segment->threads;
  case CHUNK_NODES: return segment->nodes;
  case CHUNK_CONTEXTS: return segment->contexts;
  case CHUNK_RECORDS: return segment->records;
  case CHUNK_NAMES: return segment->names;
  case CHUNK_ADDRESSES: return segment->addresses;
  case CHUNK_FAMILIES: return segment->families;
  case CHUNK_STEERING: return segment->steering;
  case CHUNK_PARAMETERS: return segment->parameters;
  case CHUNK_CHANGES: return segment->changes;
  case CHUNK_EVENTS: return segment->events;
  case CHUNK_MACHINE: return segment->machine;
  case CHUNK_HOLDINGS: return segment->holdings;
  default: return NULL;
  }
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

static GArray *sightings_of(struct segment_file *segment, uint32_t thread) {
  GArray *sightings = g_hash_table_lookup(segment->sightings, GUINT_TO_POINTER(thread));
  if (sightings) return sightings;
  sightings = g_array_new(FALSE, FALSE, sizeof(struct sighting));
  g_hash_table_insert(segment->sightings, GUINT_TO_POINTER(thread), sightings);
  return sightings;
}

static void add_sighting(GArray *sightings, const struct segment_record *record) {
  struct sighting sighting = {record->context, record->heat.bin, record->heat_use,
                              record->heat.sightings};
  if (record->heat_use == HEAT_STALLED) sighting.amount = record->heat.weight / 1e9;
  if (record->heat_use == HEAT_FIRST_TOUCH) sighting.amount = record->heat.weight;
  g_array_append_val(sightings, sighting);
}

static void keep(const struct reader *reader, const struct segment_chunk *chunk,
                 const union batch *batch, size_t count) {
  GArray *entries = entries_of(reader->segment, chunk->kind);
  if (chunk->kind != CHUNK_RECORDS) {
    g_array_append_vals(entries, batch, count);
    return;
  }
  GArray *sightings =
      reader->depth == DEPTH_ALL ? sightings_of(reader->segment, chunk->thread) : NULL;
  for (size_t i = 0; i < count; i++) {
    const struct segment_record *record = &batch->records[i];
    if (record->kind == RECORD_STALL_ADDRESS && reader->depth != DEPTH_ALL) continue;
    if (record->kind != RECORD_HEAT)
      g_array_append_val(entries, ((struct thread_record){*record, chunk->thread}));
    else if (sightings && record->heat.bin < SEGMENT_HEAT_BINS)
      add_sighting(sightings, record);
  }
}

static bool read_chunk(const struct reader *reader, struct placed_chunk placed) {
  const struct segment_chunk *chunk = &placed.chunk;
  GArray *entries = entries_of(reader->segment, chunk->kind);
  if (!entries) return chunk->kind == CHUNK_UNUSED;
  if (reader->depth == DEPTH_NO_RECORDS && chunk->kind == CHUNK_RECORDS) return true;
  if (reader->depth < DEPTH_NO_PARTS && chunk->kind == CHUNK_EVENTS) return true;
  size_t size = chunk->kind == CHUNK_RECORDS ? sizeof(struct segment_record)
                                             : g_array_get_element_size(entries);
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
  for (unsigned i = 0; i < reader->chunks->len; i++)
    is_whole &= read_chunk(reader, g_array_index(reader->chunks, struct placed_chunk, i));
  return is_whole;
}

static struct segment_file *new_segment(const struct segment_header *header) {
  struct segment_file *segment = g_new0(struct segment_file, 1);
  segment->header = *header;
  segment->modules = g_array_new(FALSE, FALSE, sizeof(struct segment_module));
  segment->units = g_array_new(FALSE, FALSE, sizeof(struct segment_unit));
  segment->threads = g_array_new(FALSE, FALSE, sizeof(struct segment_thread));
  segment->nodes = g_array_new(FALSE, FALSE, sizeof(struct segment_node));
  segment->contexts = g_array_new(FALSE, FALSE, sizeof(struct segment_context));
  segment->names = g_array_new(FALSE, FALSE, sizeof(struct segment_name));
  segment->addresses = g_array_new(FALSE, FALSE, sizeof(struct segment_address));
  segment->families = g_array_new(FALSE, FALSE, sizeof(struct segment_family));
  segment->steering = g_array_new(FALSE, FALSE, sizeof(struct segment_steering));
  segment->parameters = g_array_new(FALSE, FALSE, sizeof(struct segment_parameter));
  segment->changes = g_array_new(FALSE, FALSE, sizeof(struct segment_change));
  segment->events = g_array_new(FALSE, FALSE, sizeof(struct segment_event));
  segment->machine = g_array_new(FALSE, FALSE, sizeof(struct segment_machine));
  segment->holdings = g_array_new(FALSE, FALSE, sizeof(struct segment_holding));
  segment->records = g_array_new(FALSE, FALSE, sizeof(struct thread_record));
  segment->sightings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  return segment;
}

#define END_TEXT(text) ((text)[sizeof(text) - 1] = '\0')

static void end_texts(const struct segment_file *segment) {
  for (unsigned i = 0; i < segment->machine->len; i++)
    END_TEXT(g_array_index(segment->machine, struct segment_machine, i).host);
  for (unsigned i = 0; i < segment->modules->len; i++) {
    struct segment_module *module = &g_array_index(segment->modules, struct segment_module, i);
    END_TEXT(module->path);
    module->build_id_size = MIN(module->build_id_size, sizeof module->build_id);
  }
  for (unsigned i = 0; i < segment->names->len; i++)
    END_TEXT(g_array_index(segment->names, struct segment_name, i).text);
  for (unsigned i = 0; i < segment->steering->len; i++) {
    END_TEXT(g_array_index(segment->steering, struct segment_steering, i).focus);
    END_TEXT(g_array_index(segment->steering, struct segment_steering, i).phase);
  }
  for (unsigned i = 0; i < segment->parameters->len; i++) {
    END_TEXT(g_array_index(segment->parameters, struct segment_parameter, i).name);
    END_TEXT(g_array_index(segment->parameters, struct segment_parameter, i).choices);
  }
  for (unsigned i = 0; i < segment->changes->len; i++) {
    END_TEXT(g_array_index(segment->changes, struct segment_change, i).before.text);
    END_TEXT(g_array_index(segment->changes, struct segment_change, i).after.text);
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
  for (uint32_t kind = CHUNK_MODULES; kind <= CHUNK_HOLDINGS; kind++)
    g_array_unref(entries_of(segment, kind));
  g_hash_table_unref(segment->sightings);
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
  for (unsigned i = 0; i < segment->events->len; i++)
    move_event(&g_array_index(segment->events, struct segment_event, i), shift);
  for (unsigned i = 0; i < segment->steering->len; i++)
    g_array_index(segment->steering, struct segment_steering, i).totals.time += shift;
  for (unsigned i = 0; i < segment->changes->len; i++)
    g_array_index(segment->changes, struct segment_change, i).totals.time += shift;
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

bool segment_lacks_counts(const struct segment_file *segment) {
  const uint64_t *losses = segment->header.losses;
  bool has_losses = losses[LOSS_RECORDS] || losses[LOSS_THREADS] || losses[LOSS_INTERRUPTED] ||
                    losses[LOSS_UNFINISHED] || losses[LOSS_SANDBOX];
  return segment_was_cut_short(segment) || (segment->units->len && has_losses);
}

bool segment_was_cut_short(const struct segment_file *segment) {
  return segment->units->len && (segment->is_damaged || !(segment->header.flags & SEGMENT_ENDED));
}
