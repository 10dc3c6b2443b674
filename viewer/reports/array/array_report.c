/* Puts the sections about one array in order, and declares its tables. */
#include "viewer/reports/array/array_report.h"

#include "viewer/reports/array/charts.h"
#include "viewer/reports/array/kernel_tree.h"
#include "viewer/reports/array/rank_matrix.h"
#include "viewer/reports/array/summary.h"
#include "viewer/reports/coverage.h"
#include "viewer/reports/overhead.h"
#include "viewer/terminal/table.h"

#define NOTABLE_PART 0.05

enum { TABLE_ROWS = 8 };

static const struct column loop_columns[] = {
    {"loop", "file", COLUMN_LOCATION, 0, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 8, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"", "seconds", COLUMN_BAR, 4, BASIS_KNOWN, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 7),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 5),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 6),
    {"access", "pattern", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    {"stride", "stride", COLUMN_BYTES, 2, BASIS_KNOWN, NULL},
    {"line use", "line_use", COLUMN_FRACTION, 3, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column field_columns[] = {
    {"field", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 0),
    {"", "stall_seconds", COLUMN_BAR, 3, BASIS_KNOWN, NULL},
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 1),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 2),
    {NULL},
};

static const struct column loop_field_columns[] = {
    {"loop", "file", COLUMN_LOCATION, 0, BASIS_KNOWN, "line"},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 1),
    {"line use", "line_use", COLUMN_FRACTION, 2, BASIS_KNOWN, NULL},
    {"fields", "fields", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column name_columns[] = {
    {"name", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"function", "function", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 5, BASIS_KNOWN, "line"},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"", "seconds", COLUMN_BAR, 4, BASIS_KNOWN, NULL},
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 2),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 3),
    {NULL},
};

/* The first two tell processes apart, and are skipped where there is only one. */
enum { PROCESS_COLUMNS = 2 };
static const struct column thread_columns[] = {
    {"rank", "rank", COLUMN_NUMBER, 2, BASIS_KNOWN, NULL},
    {"pid", "pid", COLUMN_NUMBER, 1, BASIS_KNOWN, NULL},
    {"thread", "thread", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"", "seconds", COLUMN_BAR, 7, BASIS_KNOWN, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 6),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 5),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 3),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 4),
    {NULL},
};

static const struct column transfer_columns[] = {
    {"file", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 0, BASIS_KNOWN, NULL},
    {"read", "bytes_read", COLUMN_TRANSFER, 0, BASIS_COUNTED, NULL},
    {"written", "bytes_written", COLUMN_TRANSFER, 0, BASIS_COUNTED, NULL},
    {"calls", "calls", COLUMN_COUNT, 1, BASIS_COUNTED, NULL},
    {NULL},
};

static const struct column message_total_columns[] = {
    {"communicator", "communicator", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
    {"direction", "direction", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"bytes", "bytes", COLUMN_BYTES, 0, BASIS_KNOWN, NULL},
    {"calls", "calls", COLUMN_COUNT, 3, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 2, BASIS_KNOWN, NULL},
    {NULL},
};

static const struct column packing_columns[] = {
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"is the", "role", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"of buffer", "buffer", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"loop", "file", COLUMN_LOCATION, 2, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"bytes", "bytes", COLUMN_BYTES, 1, BASIS_KNOWN, NULL},
    {NULL},
};

struct sheet {
  struct terminal terminal;
  const struct array_facts *facts;
  struct table_marks marks;
};

static void write_table(struct sheet *sheet, const char *title, enum array_topic topic,
                        const struct column *columns) {
  const struct rows *rows = sheet->facts->about[topic];
  if (!rows->count) return;
  terminal_write_section(&sheet->terminal, title);
  struct table_request request = {&(struct view){.columns = columns}, rows, TABLE_ROWS, NULL,
                                  cell_time_scale(sheet->facts->about[TOPIC_RUN])};
  table_write(&sheet->terminal, &request, &sheet->marks);
  table_write_cut(&sheet->terminal, TABLE_ROWS, rows->count, SEE_JSON);
}

/* Time in a loop that has no access of its own to the array has no row. */
static void write_loops(struct sheet *sheet) {
  const struct rows *loops = sheet->facts->about[TOPIC_LOOPS];
  double seconds = array_figure(sheet->facts, "seconds");
  double rest = seconds - rows_total(loops, "seconds");
  write_table(sheet, "Loops", TOPIC_LOOPS, loop_columns);
  if (!(loops->count && rest > NOTABLE_PART * seconds)) return;
  g_autofree char *share =
      units_sampled_share(cell_time_scale(sheet->facts->about[TOPIC_RUN]), rest);
  bool travels =
      sheet->facts->about[TOPIC_FILES]->count || sheet->facts->about[TOPIC_MESSAGES]->count;
  terminal_printf(&sheet->terminal, STYLE_FAINT,
                  "%s more is in %sthe code around these loops (see report --level source)", share,
                  travels ? "transfers, waits for them, or " : "");
}

/* A name that is the array's own, and the only one, tells nothing. */
static bool has_other_names(const struct array_facts *facts) {
  const struct rows *names = facts->about[TOPIC_NAMES];
  for (int row = 0; row < names->count; row++)
    if (!rows_is(names, row, "name", array_text(facts, "name"))) return true;
  return false;
}

static void write_threads(struct sheet *sheet) {
  const struct array_facts *facts = sheet->facts;
  if (facts->about[TOPIC_THREADS]->count < 2) return;
  bool one_process = rows_number(facts->about[TOPIC_RUN], 0, "processes") < 2;
  write_table(sheet, "Threads", TOPIC_THREADS,
              thread_columns + (one_process ? PROCESS_COLUMNS : 0));
}

/* As the view, less the column that would name this array in every row. */
static void write_view(struct sheet *sheet, const char *title, enum array_topic topic,
                       const char *view) {
  g_autoptr(GArray) columns = g_array_new(TRUE, TRUE, sizeof(struct column));
  for (const struct column *column = view_find(profile_views, view)->columns; column->title;
       column++)
    if (!g_str_equal(column->key, "array")) g_array_append_vals(columns, column, 1);
  write_table(sheet, title, topic, &g_array_index(columns, struct column, 0));
}

static void write_messages(struct sheet *sheet) {
  write_table(sheet, "Messages", TOPIC_MESSAGE_TOTALS, message_total_columns);
  rank_matrix_write(&sheet->terminal, sheet->facts->about[TOPIC_MESSAGES], "sent");
  rank_matrix_write(&sheet->terminal, sheet->facts->about[TOPIC_MESSAGES], "received");
  write_table(sheet, "Packed from, or unpacked into", TOPIC_PACKED_FROM, packing_columns);
  write_table(sheet, "Message buffers", TOPIC_PACKED_INTO, packing_columns);
}

static void write_footer(const struct sheet *sheet) {
  fputc('\n', sheet->terminal.out);
  table_write_legend(&sheet->terminal, sheet->marks);
  coverage_write(&sheet->terminal, sheet->facts->about[TOPIC_COVERAGE],
                 sheet->facts->about[TOPIC_RUN]);
  overhead_write(&sheet->terminal, sheet->facts->about[TOPIC_RUN]);
  table_write_notes(&sheet->terminal, sheet->facts->about[TOPIC_NOTES], "note: ");
}

static void write_text(FILE *out, const struct array_facts *facts) {
  struct sheet sheet = {.terminal = terminal_for(out), .facts = facts};
  array_write_summary(&sheet.terminal, facts);
  write_loops(&sheet);
  write_table(&sheet, "Fields", TOPIC_FIELDS, field_columns);
  write_table(&sheet, "Fields used together", TOPIC_LOOP_FIELDS, loop_field_columns);
  if (has_other_names(facts)) write_table(&sheet, "Local names", TOPIC_NAMES, name_columns);
  write_threads(&sheet);
  write_view(&sheet, "Waits", TOPIC_WAITS, "waits");
  write_table(&sheet, "Files", TOPIC_FILES, transfer_columns);
  write_view(&sheet, "File patterns", TOPIC_FILE_PATTERNS, "file-patterns");
  write_messages(&sheet);
  kernel_tree_write(&sheet.terminal, facts->about[TOPIC_KERNEL],
                    cell_time_scale(facts->about[TOPIC_RUN]));
  write_view(&sheet, "Counters", TOPIC_COUNTERS, "counters");
  array_write_charts(&sheet.terminal, facts);
  write_footer(&sheet);
}

bool array_report_write(FILE *out, sqlite3 *profile, const char *name, enum report_format format,
                        char **error) {
  struct array_facts facts;
  bool loaded = array_facts_load(&facts, profile, name, error);
  if (loaded && format == FORMAT_TEXT) write_text(out, &facts);
  if (loaded && format == FORMAT_JSON) array_facts_write_json(out, &facts);
  if (loaded && format == FORMAT_CSV) rows_write_csv(out, facts.about[TOPIC_LOOPS], 0);
  array_facts_clear(&facts);
  return loaded;
}
