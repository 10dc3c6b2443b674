/* Today's totals and views of a profile, and the way to them from any earlier format. */
#ifndef PARLANCE_NVMODEL_PROFILE_SCHEMA_H
#define PARLANCE_NVMODEL_PROFILE_SCHEMA_H

#include "nvmodel/store/sql.h"

/* Those of sql/detail_totals.sql. As views, they are taken each time that they are read. */
void schema_add_detail_totals(struct sql_output *output, bool as_views);

/* All but `metrics`, which the totals need earlier. */
void schema_add_views(struct sql_output *output);

/* Whether a profile has today's format, and today's views to the letter. */
bool schema_is_current(sqlite3 *profile);

/* Returns a read-only copy with today's tables and views, which is gone once it is closed. On
 * failure returns NULL and sets `*failure`, for the caller to free(). */
sqlite3 *schema_upgraded_copy(sqlite3 *profile, char **failure);

#endif
