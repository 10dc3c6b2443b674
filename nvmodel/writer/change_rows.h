/* Writes the table `change`: what steering changed in a process. */
#ifndef PARLANCE_NVMODEL_WRITER_CHANGE_ROWS_H
#define PARLANCE_NVMODEL_WRITER_CHANGE_ROWS_H

#include "nvmodel/segments/segment_file.h"
#include "nvmodel/store/sql.h"

/* `process` is its id in the profile. */
void change_rows_write(struct sql_output *output, int64_t process,
                       const struct segment_file *segment);

#endif
