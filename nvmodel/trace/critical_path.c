/* Walks back from the end of the trace, and changes threads at each wait that another one ended. */
#include "nvmodel/trace/critical_path.h"

#include "nvmodel/trace/path_pieces.h"

#include <glib.h>

extern const char trace_matching_sql[], trace_costs_sql[];

/* A wait or a call. Those of one thread do not overlap. */
struct wait {
  int64_t start, ended_by, released;
};

struct track {
  struct wait life; /* released by the thread that created it */
  GArray *waits;
  unsigned unpassed; /* the walk has gone by all waits from this one on */
};

struct walk {
  struct sql_output *output;
  sqlite3_stmt *waits_of_thread;
  GHashTable *tracks;
};

static void free_track(void *value) {
  g_array_unref(((struct track *)value)->waits);
  g_free(value);
}

static struct track *track_of(const struct walk *walk, int64_t thread) {
  struct track *track = g_hash_table_lookup(walk->tracks, GSIZE_TO_POINTER(thread));
  if (track) return track;
  track = g_new0(struct track, 1);
  track->waits = g_array_new(FALSE, FALSE, sizeof(struct wait));
  sqlite3_stmt *rows = walk->waits_of_thread;
  sqlite3_bind_int64(rows, 1, thread);
  while (sqlite3_step(rows) == SQLITE_ROW) {
    struct wait wait = {sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                        sqlite3_column_int64(rows, 2)};
    if (sqlite3_column_int(rows, 3))
      track->life = wait;
    else
      g_array_append_val(track->waits, wait);
  }
  sqlite3_reset(rows);
  track->unpassed = track->waits->len;
  g_hash_table_insert(walk->tracks, GSIZE_TO_POINTER(thread), track);
  return track;
}

/* The latest wait that another thread had ended by this time, or else the thread's start. Each is
 * given once, so that clocks that disagree cannot send the walk round in a circle. */
static struct wait previous_wait(struct track *track, int64_t time) {
  while (track->unpassed) {
    struct wait wait = g_array_index(track->waits, struct wait, --track->unpassed);
    if (wait.released <= time) return wait;
  }
  struct wait life = track->life;
  track->life.ended_by = 0;
  if (!life.ended_by) life.released = life.start;
  return life;
}

static void walk_back(const struct walk *walk, int64_t thread, int64_t time) {
  while (thread) {
    struct wait wait = previous_wait(track_of(walk, thread), time);
    if (wait.released < time) {
      SQL_INSERT(walk->output, "path_step", sql_integer(thread), sql_integer(wait.released),
                 sql_integer(time));
      time = wait.released;
    }
    thread = wait.ended_by;
  }
}

/* Where events were dropped, the path ends at the first such moment, on that thread. */
static const char end_sql[] =
    "SELECT thread, iif(kind = 'dropped', start, finish) AS time FROM event "
    "WHERE kind IN ('thread', 'dropped') "
    "ORDER BY kind = 'thread', iif(kind = 'dropped', start, -finish), thread LIMIT 1";

static const char waits_sql[] =
    "SELECT start, ended_by, released, kind = 'thread' FROM event "
    "WHERE thread = ?1 AND (ended_by OR kind = 'thread') ORDER BY start";

static bool find_end(sqlite3 *db, int64_t *thread, int64_t *time) {
  sqlite3_stmt *end = sql_prepare(db, end_sql);
  bool is_found = sqlite3_step(end) == SQLITE_ROW;
  *thread = is_found ? sqlite3_column_int64(end, 0) : 0;
  *time = is_found ? sqlite3_column_int64(end, 1) : 0;
  sqlite3_finalize(end);
  return is_found;
}

void critical_path_write(struct sql_output *output) {
  int64_t thread, time;
  sql_flush(output);
  if (output->failure || !find_end(output->db, &thread, &time)) return;
  sql_execute(output, trace_matching_sql);
  g_autoptr(GHashTable) tracks = g_hash_table_new_full(NULL, NULL, NULL, free_track);
  struct walk walk = {output, sql_prepare(output->db, waits_sql), tracks};
  if (walk.waits_of_thread) walk_back(&walk, thread, time);
  sqlite3_finalize(walk.waits_of_thread);
  path_pieces_write(output);
  sql_execute(output, trace_costs_sql);
}
