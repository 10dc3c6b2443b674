/* Writes pprof's gzipped protocol buffer. The build generates its structs from pprof's schema. */
#include "viewer/export/walk.h"

#include <profile.pb-c.h>
#include <zlib.h>

typedef Perftools__Profiles__Profile Profile;
typedef Perftools__Profiles__Sample Sample;
typedef Perftools__Profiles__Label Label;

enum { MOST_LABELS = 6, MAPPING_ID = 1, GZIP_WINDOW = 16 + MAX_WBITS };

static const char *const units[] = {
    [UNIT_SECONDS] = "nanoseconds", [UNIT_BYTES] = "bytes", [UNIT_COUNT] = "count"};

/* Messages that follow each other read as one whose lists are joined. So each string, function,
 * location and sample is packed as a profile of its own, and none need be kept. */
struct document {
  FILE *out;
  const struct walk *walk;
  z_stream gzip;
  GHashTable *strings, *functions, *locations; /* their numbers */
};

static void compress_bytes(struct document *document, uint8_t *bytes, size_t size, int flush) {
  uint8_t block[1 << 14];
  document->gzip.next_in = bytes;
  document->gzip.avail_in = (uInt)size;
  do {
    document->gzip.next_out = block;
    document->gzip.avail_out = sizeof block;
    deflate(&document->gzip, flush);
    fwrite(block, 1, sizeof block - document->gzip.avail_out, document->out);
  } while (document->gzip.avail_out == 0);
}

static void write_part(struct document *document, const Profile *part) {
  g_autofree uint8_t *bytes = g_malloc(perftools__profiles__profile__get_packed_size(part));
  compress_bytes(document, bytes, perftools__profiles__profile__pack(part, bytes), Z_NO_FLUSH);
}

#define WRITE_ITEM(document, list, item)                                                           \
  do {                                                                                             \
    Profile part = PERFTOOLS__PROFILES__PROFILE__INIT;                                             \
    __typeof__(*part.list) only = (item);                                                          \
    part.n_##list = 1;                                                                             \
    part.list = &only;                                                                             \
    write_part(document, &part);                                                                   \
  } while (0)

/* Numbers keys from one, and returns whether this one is new. */
static bool is_new(GHashTable *numbers, const char *key, guint *number) {
  *number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
  if (*number) return false;
  *number = g_hash_table_size(numbers) + 1;
  g_hash_table_insert(numbers, g_strdup(key), GUINT_TO_POINTER(*number));
  return true;
}

static int64_t string_index(struct document *document, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  guint number;
  if (is_new(document->strings, valid, &number)) WRITE_ITEM(document, string_table, valid);
  return number - 1;
}

/* A function has one file. With no system name, pprof does not trim parentheses from the name. */
static uint64_t function_id(struct document *document, const struct frame *frame,
                            const char *file) {
  g_autofree char *key = g_strdup_printf("%d %p", frame->index, (const void *)file);
  guint id;
  if (!is_new(document->functions, key, &id)) return id;
  Perftools__Profiles__Function function = PERFTOOLS__PROFILES__FUNCTION__INIT;
  function.id = id;
  function.name = string_index(document, frame->label);
  function.filename = string_index(document, file);
  function.start_line = file == frame->file && !frame->is_array ? frame->line : 0;
  WRITE_ITEM(document, function, &function);
  return id;
}

static uint64_t location_id(struct document *document, const struct frame *frame, const char *file,
                            int line_number) {
  char key[64];
  guint id;
  snprintf(key, sizeof key, "%d %p %d", frame->index, (const void *)file, line_number);
  if (!is_new(document->locations, key, &id)) return id;
  Perftools__Profiles__Line line = PERFTOOLS__PROFILES__LINE__INIT, *lines = &line;
  line.function_id = function_id(document, frame, file);
  line.line = line_number;
  Perftools__Profiles__Location location = PERFTOOLS__PROFILES__LOCATION__INIT;
  location.id = id;
  location.mapping_id = MAPPING_ID;
  location.n_line = 1;
  location.line = &lines;
  WRITE_ITEM(document, location, &location);
  return id;
}

/* Innermost first. An array is at the line that uses it, as is the scope around it. */
static GArray *locations_of(struct document *document, const struct walk_cost *cost) {
  GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  const char *file = cost->file;
  int line = cost->line;
  for (const struct stack *stack = cost->stack; stack; stack = stack->parent) {
    uint64_t id = location_id(document, stack->frame, file, line);
    g_array_append_val(ids, id);
    if (!stack->parent || stack->frame->is_array) continue;
    file = stack->parent->frame->file;
    line = stack_entry_line(stack);
  }
  return ids;
}

struct labels {
  Label items[MOST_LABELS], *list[MOST_LABELS];
  size_t count;
};

static void add_label(struct document *document, struct labels *labels, const char *key,
                      const char *text) {
  Label *label = labels->list[labels->count] = &labels->items[labels->count];
  labels->count++;
  perftools__profiles__label__init(label);
  label->key = string_index(document, key);
  label->str = string_index(document, text);
}

/* As text, since pprof drops a label whose number is zero. */
static void add_number(struct document *document, struct labels *labels, const char *key,
                       int number) {
  char text[16];
  snprintf(text, sizeof text, "%d", number);
  add_label(document, labels, key, text);
}

static bool has_bytes(const struct walk *walk, const struct walk_cost *cost) {
  for (int m = 0; m < walk->metric_count; m++)
    if (walk->metrics[m]->unit == UNIT_BYTES && cost->values[m]) return true;
  return false;
}

static void write_sample(struct document *document, struct walk_cost cost) {
  g_autoptr(GArray) locations = locations_of(document, &cost);
  struct labels labels = {0};
  const struct frame *leaf = cost.stack->frame;
  add_label(document, &labels, "array", leaf->is_array ? leaf->name : "(no array)");
  add_label(document, &labels, "verb", cost.verb);
  add_number(document, &labels, "thread", cost.thread);
  add_number(document, &labels, "rank", cost.rank);
  add_number(document, &labels, "pid", cost.pid);
  if (has_bytes(document->walk, &cost))
    add_label(document, &labels, "count", cost.is_estimated ? "estimate" : "exact");
  Sample sample = PERFTOOLS__PROFILES__SAMPLE__INIT;
  sample.n_location_id = locations->len;
  sample.location_id = &g_array_index(locations, uint64_t, 0);
  sample.n_value = document->walk->metric_count;
  sample.value = cost.values;
  sample.n_label = labels.count;
  sample.label = labels.list;
  WRITE_ITEM(document, sample, &sample);
}

static void write_sample_type(struct document *document, const struct metric *metric) {
  Perftools__Profiles__ValueType type = PERFTOOLS__PROFILES__VALUE_TYPE__INIT;
  type.type = string_index(document, metric->exported_as);
  type.unit = string_index(document, units[metric->unit]);
  WRITE_ITEM(document, sample_type, &type);
}

/* It says that all is named already, so that pprof needs no binary. */
static void write_mapping(struct document *document) {
  Perftools__Profiles__Mapping mapping = PERFTOOLS__PROFILES__MAPPING__INIT;
  mapping.id = MAPPING_ID;
  mapping.filename = string_index(document, rows_text(document->walk->run, 0, "program"));
  mapping.has_functions = mapping.has_filenames = mapping.has_line_numbers = true;
  mapping.has_inline_frames = true;
  WRITE_ITEM(document, mapping, &mapping);
}

static int64_t nanoseconds(double seconds) {
  return seconds > 0 && seconds < 9e9 ? (int64_t)(seconds * 1e9) : 0;
}

static void write_header(struct document *document) {
  const struct walk *walk = document->walk;
  string_index(document, ""); /* must come first */
  for (int m = 0; m < walk->metric_count; m++) write_sample_type(document, walk->metrics[m]);
  for (guint i = 0; i < walk->caveats->len; i++)
    WRITE_ITEM(document, comment, string_index(document, walk->caveats->pdata[i]));
  write_mapping(document);
  Profile header = PERFTOOLS__PROFILES__PROFILE__INIT;
  header.time_nanos = nanoseconds(rows_number(walk->run, 0, "epoch_seconds"));
  header.duration_nanos = nanoseconds(rows_number(walk->run, 0, "seconds"));
  header.default_sample_type = string_index(document, walk->metrics[walk->chosen]->exported_as);
  write_part(document, &header);
}

static GHashTable *new_numbering(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void write_document(FILE *out, const struct walk *walk) {
  g_autoptr(GHashTable) strings = new_numbering(), functions = new_numbering(),
                        locations = new_numbering();
  struct document document = {out, walk, {0}, strings, functions, locations};
  if (deflateInit2(&document.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    g_error("no memory for compression");
  write_header(&document);
  for (guint i = 0; i < walk->costs->len; i++)
    write_sample(&document, g_array_index(walk->costs, struct walk_cost, i));
  compress_bytes(&document, NULL, 0, Z_FINISH);
  deflateEnd(&document.gzip);
}

static bool write_pprof(sqlite3 *profile, const struct export_request *request, char **error) {
  return walk_export(profile, request, BY_LINE_THREAD_AND_VERB, write_document, error);
}

const struct export_format pprof_format = {.name = "pprof",
                                           .suffix = ".pb.gz",
                                           .signature = "2\\x002",
                                           .is_binary = true,
                                           .takes_metric = true,
                                           .write = write_pprof};
