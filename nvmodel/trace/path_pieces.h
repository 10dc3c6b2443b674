/* Cuts the steps of the critical path by what their threads were in. */
#ifndef PARLANCE_NVMODEL_TRACE_PATH_PIECES_H
#define PARLANCE_NVMODEL_TRACE_PATH_PIECES_H

#include "nvmodel/store/sql.h"

/* Fills the temporary table `path_piece`. A row gives time on the path to the innermost event
 * around it, which is NULL if there is none; or it names a sample that was taken there. */
void path_pieces_write(struct sql_output *output);

#endif
