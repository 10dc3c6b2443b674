/* Which of a run's processes only start the program, and so are no part of it. */
#ifndef PARLANCE_NVMODEL_MERGE_LAUNCHERS_H
#define PARLANCE_NVMODEL_MERGE_LAUNCHERS_H

#include "nvmodel/segments/segment_file.h"

/* From the least likely to be the program, to the surest. */
enum process_kind {
  PROCESS_LAUNCHER,  /* MPI's or Slurm's */
  PROCESS_IDLE_TOOL, /* one of the system's programs, such as a shell */
  PROCESS_IDLE,
  PROCESS_TOOL, /* it works for less than half of its life */
  PROCESS_BUSY,
  PROCESS_INSTRUMENTED,
  PROCESS_RANK,
};

enum process_kind process_kind_of(const struct segment_file *segment, uint64_t end_time);
/* `highest` is the highest kind of any process of the run. */
bool process_kind_is_left_out(enum process_kind kind, enum process_kind highest);

#endif
