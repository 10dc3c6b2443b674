/* All that a profile holds about one array. */
#ifndef PARLANCE_VIEWER_REPORTS_ARRAY_FACTS_H
#define PARLANCE_VIEWER_REPORTS_ARRAY_FACTS_H

#include "viewer/data/rows.h"

enum array_topic {
  TOPIC_RUN,
  TOPIC_NOTES,
  TOPIC_COVERAGE,
  TOPIC_SUMMARY, /* its one row of `arrays` */
  TOPIC_LOOPS,
  TOPIC_FIELDS,
  TOPIC_LOOP_FIELDS,
  TOPIC_NAMES,
  TOPIC_THREADS,
  TOPIC_PARTS, /* thread after thread */
  TOPIC_HISTORY,
  TOPIC_WAITS,
  TOPIC_FILES,
  TOPIC_MESSAGE_TOTALS, /* for each communicator and direction */
  TOPIC_MESSAGES,
  TOPIC_PACKED_FROM, /* the arrays behind it, if it is a message buffer */
  TOPIC_PACKED_INTO, /* the buffers that carry it */
  TOPIC_FILE_PATTERNS,
  TOPIC_KERNEL,
  TOPIC_COUNTERS,
  TOPIC_COUNT,
};

struct array_facts {
  struct rows *about[TOPIC_COUNT];
};

/* TYPED is resolved as names_resolve does. On failure `*error` is one line, for the caller to
 * free(). Clear FACTS either way. */
bool array_facts_load(struct array_facts *facts, sqlite3 *profile, const char *typed, char **error);
void array_facts_clear(struct array_facts *facts);

/* From its summary; NaN or NULL for what was not measured. */
double array_figure(const struct array_facts *facts, const char *key);
const char *array_text(const struct array_facts *facts, const char *key);

void array_facts_write_json(FILE *out, const struct array_facts *facts);

#endif
