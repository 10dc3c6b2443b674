/* Sweeps over each thread's events in order of time, with a stack of those that are open. */
#include "nvmodel/trace/path_pieces.h"

#include <glib.h>

enum mark { MARK_STEP, MARK_INTERVAL, MARK_SAMPLE };

struct open_event {
  int64_t id, finish;
};

struct sweep {
  struct sql_output *output;
  int64_t thread, time, step_end;
  GArray *open;
};

static const char marks_sql[] =
    "SELECT thread, start, finish, 0 AS mark, NULL AS id FROM path_step UNION ALL "
    "SELECT thread, start, finish, 1 + (kind = 'sample'), id FROM event "
    "WHERE kind IN ('region', 'task', 'wait', 'file', 'mpi', 'sample') "
    "AND thread IN (SELECT thread FROM path_step) ORDER BY thread, start, finish DESC";

static struct open_event innermost(const struct sweep *sweep) {
  if (!sweep->open->len) return (struct open_event){0, INT64_MAX};
  return g_array_index(sweep->open, struct open_event, sweep->open->len - 1);
}

static void advance(struct sweep *sweep, int64_t time) {
  for (;;) {
    struct open_event around = innermost(sweep);
    int64_t until = MIN(time, around.finish), on_path = MIN(until, sweep->step_end) - sweep->time;
    if (on_path > 0)
      SQL_INSERT(sweep->output, "temp.path_piece", sql_nonzero(around.id), sql_integer(on_path),
                 sql_null());
    sweep->time = MAX(sweep->time, until);
    if (!around.id || around.finish > time) return;
    g_array_set_size(sweep->open, sweep->open->len - 1);
  }
}

static void pass_mark(struct sweep *sweep, sqlite3_stmt *row) {
  int64_t thread = sqlite3_column_int64(row, 0), start = sqlite3_column_int64(row, 1);
  struct open_event event = {sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 2)};
  enum mark mark = sqlite3_column_int(row, 3);
  if (thread != sweep->thread) {
    advance(sweep, INT64_MAX);
    *sweep = (struct sweep){sweep->output, thread, .open = sweep->open};
  }
  advance(sweep, start);
  if (mark == MARK_STEP) sweep->step_end = event.finish;
  if (mark == MARK_INTERVAL) g_array_append_val(sweep->open, event);
  if (mark == MARK_SAMPLE && start < sweep->step_end)
    SQL_INSERT(sweep->output, "temp.path_piece", sql_nonzero(innermost(sweep).id), sql_integer(0),
               sql_integer(event.id));
}

void path_pieces_write(struct sql_output *output) {
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct open_event));
  struct sweep sweep = {output, .open = open};
  sql_execute(output, "CREATE TEMP TABLE path_piece (around, nanoseconds, sample)");
  sqlite3_stmt *marks = sql_prepare(output->db, marks_sql);
  while (sqlite3_step(marks) == SQLITE_ROW) pass_mark(&sweep, marks);
  sqlite3_finalize(marks);
  advance(&sweep, INT64_MAX);
}
