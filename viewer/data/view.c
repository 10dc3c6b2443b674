/* Declares the views. To add one, define its SQL view in nvmodel and list it here. */
#include "viewer/data/view.h"

#include <glib.h>
#include <string.h>

static const struct column array_columns[] = {
    {"array", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"allocated at", "file", COLUMN_LOCATION, 3, BASIS_KNOWN, "line"},
    {"size", "size_bytes", COLUMN_BYTES, 4, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"cause", "cause", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 2),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 7),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 5),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 6),
    METRIC_COLUMN(io_bytes, COLUMN_TRANSFER, 5),
    METRIC_COLUMN(sent_bytes, COLUMN_TRANSFER, 5),
    METRIC_COLUMN(received_bytes, COLUMN_TRANSFER, 6),
    {"hottest loop", "hottest_loop_file", COLUMN_LOCATION, 8, BASIS_KNOWN, "hottest_loop_line"},
    {"access", "pattern", COLUMN_TEXT, 9, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column field_columns[] = {
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"field", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 0),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 1),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 2),
    {NULL},
};

static const struct column loop_columns[] = {
    {"loop", "file", COLUMN_LOCATION, 0, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"self", "self_seconds", COLUMN_SHARE, 3, BASIS_SAMPLED, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 5),
    METRIC_COLUMN(entries, COLUMN_COUNT, 4),
    METRIC_COLUMN(iterations, COLUMN_COUNT, 1),
    {"bound by", "bound", COLUMN_TEXT, 6, BASIS_KNOWN, NULL},
    {"vectors", "vector_bytes", COLUMN_TRANSFER, 7, BASIS_KNOWN, NULL},
    {"~of peak", "peak_share", COLUMN_FRACTION, 8, BASIS_KNOWN, NULL},
    {"~of bandwidth", "bandwidth_share", COLUMN_FRACTION, 9, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column construct_columns[] = {
    {"construct", "kind", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 0, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 1),
    {"count", "count", COLUMN_COUNT, 2, BASIS_COUNTED, NULL},
    {NULL},
};

static const struct column function_columns[] = {
    {"function", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 2, BASIS_KNOWN, "line"},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"self", "self_seconds", COLUMN_SHARE, 1, BASIS_SAMPLED, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 3),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 4),
    {"library", "library", COLUMN_LOCATION, 5, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column thread_columns[] = {
    {"rank", "rank", COLUMN_NUMBER, 2, BASIS_KNOWN, NULL},
    {"program", "program", COLUMN_LOCATION, 6, BASIS_KNOWN, NULL},
    {"pid", "pid", COLUMN_NUMBER, 4, BASIS_KNOWN, NULL},
    {"thread", "thread", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SECONDS, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(wait_seconds, COLUMN_SECONDS, 1),
    METRIC_COLUMN(stall_seconds, COLUMN_SECONDS, 3),
    {"unsampled", "unsampled_seconds", COLUMN_SECONDS, 5, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column group_columns[] = {
    {"unit", "unit", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {"members", "members", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"size", "size", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {"time each", "seconds", COLUMN_SECONDS, 2, BASIS_KNOWN, NULL},
    {"waited", "wait_share", COLUMN_FRACTION, 1, BASIS_KNOWN, NULL},
    {"outlier", "outlier", COLUMN_FLAG, 3, BASIS_KNOWN, NULL},
    {"against the first group", "apart", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {NULL},
};

/* Waits, calls and messages are timed one by one, not sampled. */
static const struct column wait_columns[] = {
    {"wait", "kind", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"on", "object", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"suffered at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"},
    {"in", "place", COLUMN_TEXT, 6, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 0, BASIS_KNOWN, NULL},
    {"count", "count", COLUMN_COUNT, 4, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"caused at", "cause_file", COLUMN_LOCATION, 2, BASIS_KNOWN, "cause_line"},
    {"by", "cause_function", COLUMN_TEXT, 5, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column file_columns[] = {
    {"file", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 0, BASIS_KNOWN, NULL},
    {"read", "bytes_read", COLUMN_BYTES, 1, BASIS_COUNTED, NULL},
    {"written", "bytes_written", COLUMN_BYTES, 2, BASIS_COUNTED, NULL},
    {"calls", "calls", COLUMN_COUNT, 3, BASIS_COUNTED, NULL},
    {NULL},
};

static const struct column file_pattern_columns[] = {
    {"file", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"is", "access", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"pattern", "pattern", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"bytes", "bytes", COLUMN_BYTES, 1, BASIS_COUNTED, NULL},
    {"calls", "calls", COLUMN_COUNT, 2, BASIS_COUNTED, NULL},
    {NULL},
};

static const struct column message_columns[] = {
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"communicator", "communicator", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"direction", "direction", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"from", "from_rank", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {"to", "to_rank", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {"bytes", "bytes", COLUMN_BYTES, 0, BASIS_KNOWN, NULL},
    {"calls", "calls", COLUMN_COUNT, 2, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 1, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column kernel_columns[] = {
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"file", "object", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    {"call", "call", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"in the kernel's", "function", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {NULL},
};

static const struct column counter_columns[] = {
    {"event", "event", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"},
    {"loop", "loop_file", COLUMN_LOCATION, 3, BASIS_KNOWN, "loop_line"},
    {"function", "function", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {"events", "count", COLUMN_COUNT, 0, BASIS_COUNTED, NULL},
    {"share", "share", COLUMN_FRACTION, 2, BASIS_COUNTED, NULL},
    {NULL},
};

static const struct column phase_columns[] = {
    {"phase", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 1),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 2),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 3),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 4),
    METRIC_COLUMN(io_bytes, COLUMN_TRANSFER, 5),
    METRIC_COLUMN(sent_bytes, COLUMN_TRANSFER, 6),
    METRIC_COLUMN(received_bytes, COLUMN_TRANSFER, 7),
    {NULL},
};

static const struct column sentence_columns[] = {
    {"level", "level", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {"verb", "verb", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"noun", "noun", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"self", "self_seconds", COLUMN_SHARE, 1, BASIS_SAMPLED, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 5),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 6),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 2),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 3),
    METRIC_COLUMN(io_bytes, COLUMN_TRANSFER, 7),
    METRIC_COLUMN(sent_bytes, COLUMN_TRANSFER, 8),
    METRIC_COLUMN(received_bytes, COLUMN_TRANSFER, 9),
    {NULL},
};

static const struct column change_columns[] = {
    {"at", "time", COLUMN_SECONDS, 0, BASIS_KNOWN, NULL},
    {"rank", "rank", COLUMN_NUMBER, 4, BASIS_KNOWN, NULL},
    {"what", "what", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"old", "old", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"new", "new", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"waiting", "wait_share_before", COLUMN_FRACTION, 0, BASIS_KNOWN, NULL},
    {"then", "wait_share_after", COLUMN_FRACTION, 0, BASIS_KNOWN, NULL},
    {"a region", "region_seconds_before", COLUMN_SECONDS, 1, BASIS_KNOWN, NULL},
    {"then", "region_seconds_after", COLUMN_SECONDS, 2, BASIS_KNOWN, NULL},
    {"a point", "point_seconds_before", COLUMN_SECONDS, 5, BASIS_KNOWN, NULL},
    {"then", "point_seconds_after", COLUMN_SECONDS, 6, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column path_columns[] = {
    {"construct", "construct", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"activity", "activity", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SECONDS, 0),
    {"of the path", "share", COLUMN_FRACTION, 0, BASIS_KNOWN, NULL},
    {NULL},
};

#define REBUILD "build the program with CC=\"parlance gcc\", and run it again"
#define NO_ARRAYS "no arrays were recorded; if the program has some, " REBUILD
#define ARRAY_ORDER                                                                                \
  "seconds DESC, bytes_read + bytes_written DESC, size_bytes DESC, name, file, line"

#define SENTENCE_ORDER "seconds DESC, level, verb, noun"
#define NO_SENTENCES "no sentence of the program's own ran; see parlance_declare in parlance.h"

const struct view profile_views[] = {
    {"arrays", ARRAY_ORDER, "(no array)", NO_ARRAYS, array_columns, NULL},
    {"fields", "stall_seconds DESC, bytes_read + bytes_written DESC, array, name", NULL,
     "no field of an array of structs was accessed; if the program has some, " REBUILD,
     field_columns, NULL},
    {"loops", "seconds DESC, iterations DESC, file, line", NULL,
     "no instrumented loop ran; if the program has loops, " REBUILD, loop_columns, NULL},
    {"constructs", "seconds DESC, count DESC, file, line", NULL,
     "no instrumented OpenMP construct ran; if the program has some, build it with "
     "CC=\"parlance gcc\" and -fopenmp",
     construct_columns, NULL},
    {"functions", "seconds DESC, self_seconds DESC, name", NULL,
     "no function was seen running; give the program more work, or " REBUILD, function_columns,
     NULL},
    {"threads", "rank, pid, thread", NULL,
     "no thread was recorded; link the program dynamically, and run it again", thread_columns,
     NULL},
    {"groups", "id", NULL, "no thread was recorded; link the program dynamically, and run it again",
     group_columns, "thread_groups"},
    {"waits", "seconds DESC, kind, file, line, array", NULL, "no thread waited for another",
     wait_columns, NULL},
    {"files", "seconds DESC, io_bytes DESC, name, array", NULL, "no file was read or written",
     file_columns, NULL},
    {"file-patterns", "seconds DESC, bytes DESC, name, array, access, pattern", NULL,
     "no file was read, written or mapped", file_pattern_columns, "file_patterns"},
    {"messages", "bytes DESC, array, direction DESC, from_rank, to_rank", NULL,
     "no MPI message was recorded; if the program has some, link MPI dynamically", message_columns,
     NULL},
    {"kernel", "seconds DESC, array, call, function", NULL,
     "no time in the kernel was sampled; give --kernel to 'run' or 'attach'", kernel_columns, NULL},
    {"counters", "event, count DESC, array, file, line", NULL,
     "no event was sampled; give --event to 'run' or 'attach'", counter_columns, NULL},
    {"phases", "seconds DESC, name", NULL,
     "the program marked no phase; see parlance_phase in parlance.h", phase_columns, NULL},
    {"sentences", SENTENCE_ORDER, NULL, NO_SENTENCES, sentence_columns, NULL},
    {"changes", "time, rank, pid", NULL, "nothing was changed; see 'parlance steer --help'",
     change_columns, NULL},
    {"critical-path", "seconds DESC, file, line, array, activity", NULL,
     "the trace covers no time; raise --trace-events", path_columns, "critical_path"},
    {NULL},
};

const struct view merged_view = {"arrays",  ARRAY_ORDER,   "(no array)",
                                 NO_ARRAYS, array_columns, "merged_arrays"};

static const struct column level_columns[] = {
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"verb", "verb", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"in", "place", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"bytes", "bytes", COLUMN_BYTES, 2, BASIS_COUNTED, NULL},
    {"events", "count", COLUMN_COUNT, 4, BASIS_COUNTED, NULL},
    {NULL},
};

/* A row of bytes has no time, and a row of time no bytes. */
#define LEVEL_VIEW(level)                                                                          \
  {level,                                                                                          \
   "seconds DESC, bytes DESC, count DESC, array, verb, file, line",                                \
   NULL,                                                                                           \
   "nothing was recorded at the " level " level; try another --level",                             \
   level_columns,                                                                                  \
   "(SELECT array, level, verb, place, file, line, iif(bytes, NULL, seconds) AS seconds, "         \
   "nullif(bytes, 0) AS bytes, nullif(count, 0) AS count, "                                        \
   "CASE WHEN verb = 'faults' THEN (SELECT faults_exact FROM run) "                                \
   "WHEN verb GLOB '* file' AND NOT io_exact THEN 0 "                                              \
   "WHEN count AND NOT bytes THEN 1 ELSE exact END AS exact FROM array_levels "                    \
   "LEFT JOIN (SELECT name, exact, io_exact FROM arrays) ON name = array WHERE level = '" level    \
   "')"}

const struct view declared_level_view = {
    "sentences",  SENTENCE_ORDER,   NULL,
    NO_SENTENCES, sentence_columns, "(SELECT * FROM sentences WHERE level = ?1)"};

const struct view *view_at_level(const char *name) {
  static const struct view levels[] = {
      LEVEL_VIEW("source"), LEVEL_VIEW("runtime"), LEVEL_VIEW("machine"), {NULL}};
  const struct view *view = view_find(levels, name);
  return view ? view : &declared_level_view;
}

static const struct column unit_columns[] = {
    {"file", "file", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"instrumented", "instrumented", COLUMN_FLAG, 0, BASIS_KNOWN, NULL},
    {"functions", "functions", COLUMN_NUMBER, 2, BASIS_KNOWN, NULL},
    {"with probes", "functions_instrumented", COLUMN_NUMBER, 3, BASIS_KNOWN, NULL},
    {"reason", "reason", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column noun_columns[] = {
    {"kind", "kind", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"name", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 0, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    {"type", "type", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"size", "size_bytes", COLUMN_BYTES, 2, BASIS_KNOWN, NULL},
    {"left alone because", "reason", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column verb_columns[] = {
    {"verb", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"level", "level", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    {"sites", "sites", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column mapping_columns[] = {
    {"at", "file", COLUMN_LOCATION, 0, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {"scope", "scope", COLUMN_TEXT, 6, BASIS_KNOWN, NULL},
    {"verb", "verb", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"noun", "noun", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"field", "field", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"bytes", "bytes", COLUMN_NUMBER, 1, BASIS_KNOWN, NULL},
    {"access", "pattern", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    {"stride", "stride", COLUMN_NUMBER, 5, BASIS_KNOWN, NULL},
    {NULL},
};

#define SEE_UNITS "; --view units says what was instrumented"

const struct view binary_views[] = {
    {"units", "file", NULL, "the file has no units; build it with CC=\"parlance gcc\"",
     unit_columns, NULL},
    {"nouns", "file, line", NULL, "the file has no nouns" SEE_UNITS, noun_columns, NULL},
    {"verbs", "sites DESC, name", NULL, "the file has no verbs" SEE_UNITS, verb_columns, NULL},
    {"mappings", "file, line", NULL, "the file has no mappings" SEE_UNITS, mapping_columns, NULL},
    {NULL},
};

const struct view *view_find(const struct view *views, const char *name) {
  for (const struct view *view = views; view->name; view++)
    if (strcmp(view->name, name) == 0) return view;
  return NULL;
}

bool view_key_is_flag(const char *key) {
  static const char *const keys[] = {"exact", "instrumented", "counted",  "stalls_measured",
                                     "minor", "timed",        "outlier",  "significant",
                                     "kept",  "applied",      "io_exact", NULL};
  return g_strv_contains(keys, key);
}

bool view_key_is_ordinal(const char *key) {
  static const char *const keys[] = {"rank", "thread", "pid", "from_rank", "to_rank", NULL};
  return g_strv_contains(keys, key) || g_str_has_suffix(key, "line");
}
