/* One thread on its way through attribution, and the mappings that all threads share. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_THREAD_WORK_H
#define PARLANCE_NVMODEL_ATTRIBUTION_THREAD_WORK_H

#include "nvmodel/attribution/activity.h"
#include "nvmodel/attribution/mappings/accesses.h"
#include "nvmodel/attribution/mappings/touches.h"
#include "nvmodel/attribution/stall_touches.h"
#include "nvmodel/model/costs.h"
#include "nvmodel/process/call_path.h"

struct attribution {
  const struct process *process;
  uint64_t end_time; /* closes the threads that were still running */
  unsigned history_scale;
  GArray *threads;   /* struct thread_work */
  unsigned finished; /* how many of them have their times */
  GHashTable *sizes;
  struct naming *naming;
  struct accesses *accesses;
  struct touches *touches;
  struct stall_touches *stall_touches;
  struct splits *splits; /* NULL until all counts are added */
};

struct thread_work {
  const struct segment_thread *entry; /* NULL if the runtime had no room for it */
  uint32_t id;
  unsigned first_record, end_record;
  double seconds; /* those of its costs add up to this */
  struct costs *costs;
  struct activity *activity;
};

static inline const struct segment_record *record_at(const struct attribution *attribution,
                                                     unsigned i) {
  return &g_array_index(attribution->process->segment->records, struct thread_record, i).record;
}

static inline struct cost cost_in(const struct call_path *path, enum cost_verb verb) {
  return (struct cost){
      .verb = verb, .sas = path->sas, .file = path->at.file, .line = path->at.line};
}

/* Returns `struct thread_work`, by id, with no costs or activity yet. */
GArray *list_threads(const struct segment_file *segment);

#endif
