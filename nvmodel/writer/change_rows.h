/* What steering changed in a run: its rows in the profile, and what it means for other figures. */
#ifndef PARLANCE_NVMODEL_WRITER_CHANGE_ROWS_H
#define PARLANCE_NVMODEL_WRITER_CHANGE_ROWS_H

#include "nvmodel/model/model.h"
#include "nvmodel/segments/segment_file.h"
#include "nvmodel/store/sql.h"

/* How much of that stretch of the clock the process was paused. */
double changes_paused_seconds(const struct segment_file *segment, uint64_t begin, uint64_t end);

void changes_write(const struct segment_file *segment, int64_t process, struct sql_output *output);

/* What the processes so far say of steering. It starts as zeros. */
struct steered {
  unsigned program_changes; /* in the process that had most */
  unsigned level_changes;   /* the same */
  bool was_paused;
  char *levels; /* of that process, and when each held */
};

void steered_add(struct steered *steered, const struct segment_file *segment, uint64_t end_time);
/* Adds the notes, marks the counts that missed part of the run, and frees what `steered` holds. */
void steered_finish(struct steered *steered, const struct model *model);

#endif
