/* Sets two runs side by side. */
#ifndef PARLANCE_NVMODEL_COMPARISON_COMPARISON_H
#define PARLANCE_NVMODEL_COMPARISON_COMPARISON_H

#include "nvmodel/definitions/metrics.h"

#include <sqlite3.h>

struct compared_run {
  const char *path;
  sqlite3 *profile; /* a connection of its own, which gets temporary tables */
};

/* Returns a database with the tables of result.sql, to be closed with sqlite3_close(). On failure
 * returns NULL, and `*error` is one line, for g_free. */
sqlite3 *comparison_make(struct compared_run old, struct compared_run new,
                         const struct metric *metric, char **error);

#endif
