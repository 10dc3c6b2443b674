/* Which of a run's processes only start the program, and so are no part of it. */
#ifndef PARLANCE_NVMODEL_MERGE_LAUNCHERS_H
#define PARLANCE_NVMODEL_MERGE_LAUNCHERS_H

#include "nvmodel/segments/segment_file.h"

/* From the least likely to be the program, to the surest. */
enum standing {
  STANDING_LAUNCHER,  /* MPI's or Slurm's */
  STANDING_IDLE_TOOL, /* one of the system's programs, such as a shell */
  STANDING_IDLE,
  STANDING_TOOL, /* it works for less than half of its life */
  STANDING_BUSY,
  STANDING_INSTRUMENTED,
  STANDING_RANK,
};

enum standing standing_of(const struct segment_file *segment, uint64_t end_time);
/* `highest` is the standing of any process of the run. */
bool standing_is_left_out(enum standing standing, enum standing highest);

#endif
