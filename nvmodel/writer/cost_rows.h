/* Writes the table `cost`, and the totals over it. */
#ifndef PARLANCE_NVMODEL_WRITER_COST_ROWS_H
#define PARLANCE_NVMODEL_WRITER_COST_ROWS_H

#include "nvmodel/model/costs.h"
#include "nvmodel/store/sql.h"

struct cost_rows;

struct cost_rows *cost_rows_new(struct sql_output *output);
void cost_rows_free(struct cost_rows *rows);
/* `thread` is its id in the profile. */
void cost_rows_add(struct cost_rows *rows, int64_t thread, struct cost cost);
/* After all other tables are filled. */
void cost_rows_add_totals(struct cost_rows *rows);

#endif
