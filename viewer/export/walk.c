/* Reads the costs as whole numbers on stacks, and says what is not exact about them. */
#include "viewer/export/walk.h"

#include "nvmodel/store/sql.h"
#include "viewer/text/text.h"

#include <math.h>

extern const char caveats_sql[];

enum cost_column {
  PID,
  RANK,
  THREAD,
  ARRAY,
  SAS,
  PATH,
  LINE,
  VERB,
  OUTSIDE,
  ESTIMATED,
  ENTRIES,
  VALUES
};

static const char costs_sql[] =
    "SELECT iif(:threads, p.pid, 0), iif(:threads, p.rank, 0), iif(:threads, h.number, 0),"
    "  c.array, c.sas, iif(:lines, f.path, NULL), iif(:lines, c.line, 0),"
    "  iif(:verbs, c.verb, NULL),"
    "  CASE WHEN c.sas NOT NULL THEN NULL WHEN c.verb = 'is unsampled' THEN '(unsampled)'"
    "    WHEN c.verb = 'is profiled' THEN '(profiler)' WHEN c.verb = 'is paused' THEN '(paused)'"
    "    END,"
    "  max(c.estimated), total(c.entries) %s "
    "FROM metrics c LEFT JOIN file f ON f.id = c.file LEFT JOIN thread h ON h.id = c.thread "
    "LEFT JOIN process p ON p.id = h.process "
    "GROUP BY 2, 1, 3, 4, 5, 6, 7, 8, 9 ORDER BY 2, 1, 3, 4, 5, 6, 7, 8, 9";

static const char run_sql[] =
    "SELECT l.command, l.seconds, strftime('%s', l.date) + 0 AS epoch_seconds, m.*,"
    "  (SELECT count(*) FROM thread) AS threads, (SELECT count(*) FROM process) AS processes,"
    "  (SELECT program FROM process ORDER BY id) AS program FROM launch l, measured m";

/* Time that no sample saw has a frame of its own, so time is there in any run. */
static bool is_measured(const struct walk *walk, const struct metric *metric) {
  return !metric->measured || metric == &metrics[METRIC_seconds] ||
         rows_text(walk->run, 0, metric->measured);
}

static bool choose_metrics(struct walk *walk, const char *wanted, char **error) {
  for (int i = 0; i < EXPORT_METRICS; i++) {
    const struct metric *m = metric_named((const char *[]){EXPORTED_METRICS}[i]);
    bool is_wanted = g_strcmp0(m->name, wanted) == 0;
    if (is_measured(walk, m)) {
      if (is_wanted) walk->chosen = walk->metric_count;
      walk->metrics[walk->metric_count++] = m;
    } else if (is_wanted) {
      *error = g_strdup_printf("this run did not measure %s; %s", wanted,
                               m->unit == UNIT_BYTES
                                   ? "build the program with parlance, and run it again"
                                   : "choose another --metric");
      return false;
    }
  }
  return true;
}

static char *costs_query(const struct walk *walk) {
  g_autoptr(GString) sums = g_string_new(NULL);
  for (int m = 0; m < walk->metric_count; m++)
    g_string_append_printf(sums, ", total(c.%s)%s", walk->metrics[m]->name,
                           walk->metrics[m]->unit == UNIT_SECONDS ? " * 1e9" : "");
  return g_strdup_printf(costs_sql, sums->str);
}

/* Only a damaged profile has a figure that is negative, or that would overflow a sum. */
static double plausible(double value, int64_t sum) {
  return value > 0 && value + (double)sum < 0x1p62 ? value : 0;
}

/* What rounding leaves over goes to the next cost, so that the totals are the profile's. */
static bool read_values(struct walk *walk, sqlite3_stmt *row, double *left_over, int64_t *values) {
  bool has_any = false;
  for (int m = 0; m < walk->metric_count; m++) {
    double value = plausible(sqlite3_column_double(row, VALUES + m), walk->total[m]);
    if (value == 0) continue;
    values[m] = (int64_t)floor(value + left_over[m] + 0.5);
    left_over[m] += value - (double)values[m];
    walk->total[m] += values[m];
    has_any |= values[m] > 0;
  }
  return has_any;
}

static const char *read_text(sqlite3_stmt *row, enum cost_column column) {
  return frames_text(sql_text_at(row, (int)column));
}

static struct stack *read_scope(struct walk *walk, sqlite3_stmt *row) {
  struct stack *scope = frames_of_sas(&walk->frames, sqlite3_column_int(row, SAS));
  const char *outside = read_text(row, OUTSIDE);
  return scope ? scope : frames_outside(&walk->frames, outside ? outside : "(no function)");
}

static void read_cost(struct walk *walk, sqlite3_stmt *row, double *left_over) {
  struct stack *scope = read_scope(walk, row);
  struct walk_cost cost = {.file = read_text(row, PATH),
                           .line = MAX(sqlite3_column_int(row, LINE), 0),
                           .pid = sqlite3_column_int(row, PID),
                           .rank = sqlite3_column_int(row, RANK),
                           .thread = sqlite3_column_int(row, THREAD),
                           .verb = read_text(row, VERB),
                           .is_estimated = sqlite3_column_int(row, ESTIMATED)};
  scope->entries += (int64_t)plausible(sqlite3_column_double(row, ENTRIES), scope->entries);
  if (!read_values(walk, row, left_over, cost.values)) return;
  if (!cost.file) cost.file = scope->frame->file, cost.line = scope->frame->line;
  const struct frame *array = frames_of_noun(&walk->frames, sqlite3_column_int(row, ARRAY));
  struct stack *leaf = array && array->is_array ? frames_push(&walk->frames, scope, array) : scope;
  for (int m = 0; m < walk->metric_count; m++) {
    leaf->self[m] += cost.values[m];
    for (struct stack *stack = leaf; stack; stack = stack->parent)
      stack->total[m] += cost.values[m];
  }
  cost.stack = leaf;
  cost.is_estimated |= leaf->frame->has_inexact_bytes;
  g_array_append_val(walk->costs, cost);
}

static void bind_flag(sqlite3_stmt *statement, const char *name, bool flag) {
  sqlite3_bind_int(statement, sqlite3_bind_parameter_index(statement, name), flag);
}

/* Row by row, as a large job has millions. */
static bool read_costs(struct walk *walk, sqlite3 *profile, enum walk_grain grain, char **error) {
  g_autofree char *sql = costs_query(walk);
  double left_over[EXPORT_METRICS] = {0};
  sqlite3_stmt *row = sql_prepare(profile, sql);
  bool is_finest = grain == BY_LINE_THREAD_AND_VERB;
  bind_flag(row, ":threads", is_finest || grain == BY_THREAD);
  bind_flag(row, ":lines", is_finest || grain == BY_LINE);
  bind_flag(row, ":verbs", is_finest);
  int status;
  while ((status = sqlite3_step(row)) == SQLITE_ROW) read_cost(walk, row, left_over);
  if (status != SQLITE_DONE)
    *error = g_strdup_printf("the profile is damaged (%s); make it again with 'parlance run'",
                             sqlite3_errmsg(profile));
  sqlite3_finalize(row);
  return status == SQLITE_DONE;
}

static bool read_caveats(struct walk *walk, sqlite3 *profile, char **error) {
  g_autoptr(Rows) rows = rows_query(profile, caveats_sql, error);
  for (int row = 0; rows && row < rows->count; row++)
    g_ptr_array_add(walk->caveats, text_printable(rows_text(rows, row, "text")));
  return rows != NULL;
}

bool walk_export(sqlite3 *profile, const struct export_request *request, enum walk_grain grain,
                 void (*write)(FILE *out, const struct walk *walk), char **error) {
  struct walk walk = {.costs = g_array_new(FALSE, FALSE, sizeof(struct walk_cost)),
                      .caveats = request->remarks};
  bool is_read = frames_load(&walk.frames, profile, error) &&
                 (walk.run = rows_query(profile, run_sql, error)) &&
                 choose_metrics(&walk, request->metric, error) &&
                 read_caveats(&walk, profile, error) && read_costs(&walk, profile, grain, error);
  if (is_read) write(request->out, &walk);
  frames_clear(&walk.frames);
  rows_free(walk.run);
  g_array_unref(walk.costs);
  return is_read;
}
