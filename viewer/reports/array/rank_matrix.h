/* The bytes that each rank sent to each other, as a table or, for many ranks, a heat map. */
#ifndef PARLANCE_VIEWER_REPORTS_ARRAY_RANK_MATRIX_H
#define PARLANCE_VIEWER_REPORTS_ARRAY_RANK_MATRIX_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

/* MESSAGES are rows of that view. Writes a section for those in DIRECTION, if any has two ends. */
void rank_matrix_write(const struct terminal *terminal, const struct rows *messages,
                       const char *direction);

#endif
