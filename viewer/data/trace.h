/* Reads a profile's trace. Where a function fails it sets `*error` to one line, to be freed. */
#ifndef PARLANCE_VIEWER_DATA_TRACE_H
#define PARLANCE_VIEWER_DATA_TRACE_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

/* A row of the view `events`. Its texts last as long as the visit; what it lacks is NULL, or
 * negative. */
struct trace_event {
  int64_t id, partner, thread_id;
  int64_t start, end, length; /* nanoseconds; a sample's length is what it stands for */
  int64_t rank, pid, thread, peer, bytes, dropped, ended_by_rank, ended_by_thread;
  const char *kind, *detail, *name, *array, *function, *object;
};

/* Fails, and says what to run, if the run was not traced. */
bool trace_require(sqlite3 *profile, char **error);

/* Visits one thread after another: first its event of the kind `thread`, and then the others by
 * their starts, an outer one before those inside it. */
bool trace_read(sqlite3 *profile, void (*visit)(void *visitor, const struct trace_event *event),
                void *visitor, char **error);

bool trace_event_is(const struct trace_event *event, const char *kind);

#endif
