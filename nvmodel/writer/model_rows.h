/* Writes the notes, files, nouns, arrays and sets of a run, once they are final. */
#ifndef PARLANCE_NVMODEL_WRITER_MODEL_ROWS_H
#define PARLANCE_NVMODEL_WRITER_MODEL_ROWS_H

#include "nvmodel/model/model.h"
#include "nvmodel/store/sql.h"

void model_rows_write(struct sql_output *output, const struct model *model);

#endif
