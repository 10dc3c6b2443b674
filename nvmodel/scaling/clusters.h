/* Groups ranks, or else threads, that behave alike. */
#ifndef PARLANCE_NVMODEL_SCALING_CLUSTERS_H
#define PARLANCE_NVMODEL_SCALING_CLUSTERS_H

#include <sqlite3.h>
#include <stdbool.h>

/* Makes the temporary table `thread_groups`, the largest group first, unless it is there.
 * On failure, sets `*error` for the caller to free(). */
bool clusters_find(sqlite3 *profile, char **error);

#endif
