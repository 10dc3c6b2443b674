/* What a run as a whole failed to measure. */
#ifndef PARLANCE_NVMODEL_MERGE_RUN_NOTES_H
#define PARLANCE_NVMODEL_MERGE_RUN_NOTES_H

#include "nvmodel/model/model.h"
#include "nvmodel/provenance/run_facts.h"
#include "nvmodel/segments/segment_file.h"

/* Which of an MPI job's ranks left a segment. */
struct ranks {
  uint32_t count, next; /* all those below `next` were seen or are missing */
  uint32_t missing, gaps;
  char list[128]; /* of the first gaps, such as `2, 5-7` */
};

/* Sums over the processes of a run. It starts as zeros. */
struct run_tally {
  unsigned processes, cut_short, launchers;
  bool is_instrumented, has_ranks, was_paused;
  bool lacks_processes, lacks_stalls, lacks_waits, lacks_messages;
  bool is_attached, hides_kernel, lacks_counts;
  uint64_t samples, losses[LOSS_KINDS];
  struct ranks ranks;
  unsigned program_changes, level_changes; /* each in the process that had most */
  char *levels;                            /* of the latter, and when each held */
};

/* Processes come in the order of their ranks. */
void run_tally_add(struct run_tally *tally, const struct segment_file *segment, uint64_t end_time);
/* Also marks the arrays whose counts missed part of the run, and frees what the tally holds.
 * `ending` is as in "ended by signal 9 (Killed)". */
void run_notes_add(struct run_tally *tally, const struct run_facts *facts, const char *ending,
                   const struct model *model);

#endif
