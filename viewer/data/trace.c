/* Streams the view `events`, which is too large to hold as rows. */
#include "viewer/data/trace.h"

#include "nvmodel/store/sql.h"
#include "viewer/data/rows.h"

#include <math.h>

static const char events_sql[] =
    "SELECT id, partner, thread_id, start_seconds, end_seconds, seconds, rank, pid, thread, peer, "
    "bytes, dropped, ended_by_rank, ended_by_thread, kind, detail, name, array, function, object "
    "FROM events ORDER BY thread_id, kind <> 'thread', start_seconds, end_seconds DESC, id DESC";

bool trace_require(sqlite3 *profile, char **error) {
  g_autoptr(Rows) some = rows_query(profile, "SELECT 1 FROM event LIMIT 1", error);
  if (some && !some->count)
    *error = g_strdup("this profile has no trace; make one with 'parlance run --trace COMMAND'");
  return some && some->count;
}

static int64_t number_at(sqlite3_stmt *row, int column) {
  return sqlite3_column_type(row, column) == SQLITE_NULL ? -1 : sqlite3_column_int64(row, column);
}

static int64_t time_at(sqlite3_stmt *row, int column) {
  return llround(fmin(fmax(sqlite3_column_double(row, column), 0), 1e9) * 1e9);
}

static struct trace_event event_in(sqlite3_stmt *row) {
  struct trace_event event = {
      number_at(row, 0),    number_at(row, 1),    number_at(row, 2),    time_at(row, 3),
      time_at(row, 4),      time_at(row, 5),      number_at(row, 6),    number_at(row, 7),
      number_at(row, 8),    number_at(row, 9),    number_at(row, 10),   number_at(row, 11),
      number_at(row, 12),   number_at(row, 13),   sql_text_at(row, 14), sql_text_at(row, 15),
      sql_text_at(row, 16), sql_text_at(row, 17), sql_text_at(row, 18), sql_text_at(row, 19)};
  if (!event.kind) event.kind = "";
  if (!event.name) event.name = event.kind;
  return event;
}

bool trace_read(sqlite3 *profile, void (*visit)(void *visitor, const struct trace_event *event),
                void *visitor, char **error) {
  sqlite3_stmt *rows = sql_prepare(profile, events_sql);
  int status;
  while ((status = sqlite3_step(rows)) == SQLITE_ROW) {
    struct trace_event event = event_in(rows);
    visit(visitor, &event);
  }
  if (status != SQLITE_DONE)
    *error = g_strdup_printf("the profile is damaged (%s); run the program again",
                             sqlite3_errmsg(profile));
  sqlite3_finalize(rows);
  return status == SQLITE_DONE;
}

bool trace_event_is(const struct trace_event *event, const char *kind) {
  return g_str_equal(event->kind, kind);
}
