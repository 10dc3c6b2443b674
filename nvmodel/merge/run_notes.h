/* What a run as a whole failed to measure. */
#ifndef PARLANCE_NVMODEL_MERGE_RUN_NOTES_H
#define PARLANCE_NVMODEL_MERGE_RUN_NOTES_H

#include "format/segment.h"
#include "nvmodel/model/model.h"
#include "nvmodel/provenance/run_facts.h"

/* Sums over the processes of a run. */
struct run_tally {
  unsigned processes, cut_short, launchers;
  bool is_instrumented, lacks_stalls, lacks_waits, lacks_messages, was_paused;
  uint64_t samples, losses[LOSS_KINDS];
};

/* `ending` is as in "ended by signal 9 (Killed)". */
void run_notes_add(const struct run_tally *tally, const struct run_facts *facts, const char *ending,
                   const struct model *model);

#endif
