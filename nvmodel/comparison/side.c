/* Reads a profile's sources, facts, totals and items. */
#include "nvmodel/comparison/side.h"

#include "embedded.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/store/sql.h"

#include <math.h>
#include <stdio.h>

enum { MOST_BODY_LINES = 60 };

extern const struct embedded_file comparison_items_sql[];

typedef void row_reader(struct side *side, sqlite3_stmt *row);

static const char *text_at(struct side *side, sqlite3_stmt *row, int column) {
  const char *text = (const char *)sqlite3_column_text(row, column);
  return g_string_chunk_insert_const(side->texts, text ? text : "");
}

static double number_at(sqlite3_stmt *row, int column) {
  return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN : sqlite3_column_double(row, column);
}

static void read_source(struct side *side, sqlite3_stmt *row) {
  GPtrArray *lines = g_ptr_array_new();
  g_autoptr(GString) line = g_string_new(NULL);
  for (const char *at = (const char *)sqlite3_column_text(row, 1); at && *at; at++) {
    if (!g_ascii_isspace(*at)) g_string_append_c(line, *at);
    if (*at != '\n' && at[1]) continue;
    g_ptr_array_add(lines, g_string_chunk_insert(side->texts, line->str));
    g_string_truncate(line, 0);
  }
  g_hash_table_insert(side->sources, (char *)text_at(side, row, 0), lines);
}

static const char *source_between(struct side *side, const char *file, int first, int last) {
  const GPtrArray *lines = g_hash_table_lookup(side->sources, file);
  g_autoptr(GString) text = g_string_new(NULL);
  if (!lines || first < 1 || (unsigned)first > lines->len) return "";
  last = CLAMP(last, first, MIN(first + MOST_BODY_LINES, (int)lines->len));
  for (int line = first; line <= last; line++) g_string_append(text, lines->pdata[line - 1]);
  return g_string_chunk_insert(side->texts, text->str);
}

static void read_item(struct side *side, sqlite3_stmt *row) {
  struct item item = {.kind = text_at(side, row, 0),
                      .name = text_at(side, row, 1),
                      .function = text_at(side, row, 2),
                      .file = text_at(side, row, 3),
                      .line = sqlite3_column_int(row, 4),
                      .array = text_at(side, row, 6),
                      .value = number_at(row, 7),
                      .is_exact = sqlite3_column_int(row, 8),
                      .wait_seconds = sqlite3_column_double(row, 9),
                      .spread = sqlite3_column_double(row, 10)};
  item.head = source_between(side, item.file, item.line, item.line);
  item.body = source_between(side, item.file, item.line, sqlite3_column_int(row, 5));
  g_ptr_array_add(side->items, g_memdup2(&item, sizeof item));
}

static void read_fact(struct side *side, sqlite3_stmt *row) {
  g_ptr_array_add(side->facts, (char *)text_at(side, row, 0));
  g_ptr_array_add(side->facts, (char *)text_at(side, row, 1));
}

static const char run_sql[] =
    "SELECT seconds, thread_seconds, wait_seconds, "
    "  (thread_seconds - wait_seconds - unsampled_seconds - resting_seconds) / samples, "
    "  max(unsampled_seconds, (SELECT total(preempted_seconds) FROM thread)) "
    "FROM launch, run_total";

static void read_run(struct side *side, sqlite3_stmt *row) {
  side->seconds = number_at(row, 0);
  side->thread_seconds = sqlite3_column_double(row, 1);
  side->wait_seconds = sqlite3_column_double(row, 2);
  side->sample_seconds = fmax(sqlite3_column_double(row, 3), 0);
  side->lost_seconds = sqlite3_column_double(row, 4);
}

static bool read_rows(struct side *side, sqlite3 *profile, const char *sql, row_reader *read) {
  sqlite3_stmt *row = sql_prepare(profile, sql);
  while (sqlite3_step(row) == SQLITE_ROW) read(side, row);
  return row && sqlite3_finalize(row) == SQLITE_OK;
}

/* A loop's bytes are its own, without those of the loops inside it. */
static bool define_figures(sqlite3 *profile, const struct measure *measure, bool has_findings) {
  g_autofree char *script = g_strdup_printf(
      "PRAGMA query_only = OFF;" /* which a migrated copy has on, even for temporary tables */
      "CREATE TEMP TABLE array_figure AS SELECT name, file, line, %s AS value, "
      "  wait_seconds + io_seconds + message_seconds AS wait_seconds, %s AS is_exact FROM (SELECT "
      "*, 0 AS counts_exact FROM arrays);"
      "CREATE TEMP VIEW scope_figure AS SELECT *, %s AS value, %s AS is_exact FROM ("
      "  SELECT kind, name, function, file, line, last_line, seconds, stall_seconds, wait_seconds,"
      "    iterations, s.exact AS counts_exact, b.exact, bytes_read, bytes_written FROM scopes s"
      "  LEFT JOIN (SELECT loop, min(inexact_because IS NULL) AS exact,"
      "      sum(bytes_read) * m.bytes AS bytes_read, sum(bytes_written) * m.bytes AS bytes_written"
      "    FROM array_loop_total t JOIN array a ON a.noun = t.array, measured m"
      "    GROUP BY loop HAVING total(bytes_read + bytes_written) > 0) b ON b.loop = s.id);"
      "CREATE TEMP VIEW finding_figure AS SELECT %s",
      measure->of_array, measure->is_exact, measure->of_scope, measure->is_exact,
      has_findings ? "*, saving_seconds AS value FROM findings"
                   : "0 property, 0 file, 0 line, 0 array, 0 value WHERE 0");
  return sqlite3_exec(profile, script, NULL, NULL, NULL) == SQLITE_OK;
}

static void sum_up(struct side *side, const struct measure *measure) {
  const char *kind = g_str_equal(measure->of_array, "NULL") ? "loop" : "array";
  struct item *total = &side->total;
  *total = (struct item){"run",
                         "total",
                         "",
                         "",
                         "",
                         .value = NAN,
                         .is_exact = true,
                         .wait_seconds = side->wait_seconds};
  for (unsigned i = 0; i < side->items->len; i++) {
    const struct item *item = side->items->pdata[i];
    if (!item_is(item, kind) || isnan(item->value)) continue;
    total->value = fmax(total->value, 0) + item->value;
    total->is_exact &= item->is_exact || !item->value;
  }
  total->is_exact &= !g_str_equal(measure->is_exact, "0");
}

static void free_lines(void *lines) { g_ptr_array_unref(lines); }

bool side_load(struct side *side, const char *path, sqlite3 *profile, const struct measure *measure,
               char **error) {
  bool has_findings = measure == measure_at(0);
  *side = (struct side){.items = g_ptr_array_new_with_free_func(g_free),
                        .facts = g_ptr_array_new(),
                        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_lines),
                        .texts = g_string_chunk_new(BUFSIZ)};
  if (has_findings && !diagnosis_skim(profile, error)) return false;
  if (!define_figures(profile, measure, has_findings) ||
      !read_rows(side, profile, "SELECT * FROM sources", read_source) ||
      !read_rows(side, profile, "SELECT * FROM facts", read_fact) ||
      !read_rows(side, profile, run_sql, read_run) ||
      !read_rows(side, profile, comparison_items_sql->text, read_item)) {
    *error = g_strdup_printf("'%s' is damaged (%s); make it again with 'parlance run'", path,
                             sqlite3_errmsg(profile));
    return false;
  }
  sum_up(side, measure);
  return true;
}

void side_clear(struct side *side) {
  if (!side->items) return;
  g_ptr_array_unref(side->items);
  g_ptr_array_unref(side->facts);
  g_hash_table_unref(side->sources);
  g_string_chunk_free(side->texts);
}

const char *side_fact(const struct side *side, const char *name) {
  for (unsigned i = 0; i < side->facts->len; i += 2)
    if (g_str_equal(side->facts->pdata[i], name)) return side->facts->pdata[i + 1];
  return "";
}
