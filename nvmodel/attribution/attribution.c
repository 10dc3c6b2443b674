/* Names a process's memory, then takes its threads through their counts and their times. */
#include "nvmodel/attribution/attribution.h"

#include "nvmodel/attribution/counts.h"
#include "nvmodel/attribution/shared_lines.h"
#include "nvmodel/attribution/splits.h"
#include "nvmodel/attribution/times.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/exactness/exactness.h"
#include "nvmodel/naming/sizes.h"

struct attribution *attribution_new(const struct process *process, uint64_t end_time) {
  struct attribution *attribution = g_new(struct attribution, 1);
  *attribution = (struct attribution){process,
                                      end_time,
                                      history_scale(process->segment),
                                      list_threads(process->segment),
                                      .sizes = sizes_new(),
                                      .accesses = accesses_new(process),
                                      .touches = touches_new()};
  attribution->naming = naming_new(process, attribution->sizes);
  attribution->stall_touches = stall_touches_new(process, attribution->naming);
  exactness_decide(process, attribution->naming, attribution->sizes);
  /* Any thread's time may be split by any other's counts. */
  FOR_EACH(struct thread_work, thread, attribution->threads) {
    thread->costs = costs_new();
    counts_add(attribution, thread);
  }
  shared_lines_resolve(attribution);
  attribution->splits = splits_new(attribution);
  return attribution;
}

const struct thread_work *attribution_next_thread(struct attribution *attribution) {
  struct thread_work *threads = (void *)attribution->threads->data;
  unsigned next = attribution->finished++;
  if (next) {
    activity_free(threads[next - 1].activity);
    costs_free(threads[next - 1].costs);
  }
  if (next == attribution->threads->len) return NULL;
  threads[next].activity = activity_new(attribution->process->segment, attribution->history_scale);
  threads[next].seconds = times_add(attribution, &threads[next]);
  return &threads[next];
}

void attribution_finish(struct attribution *attribution) {
  sizes_finish(attribution->sizes, attribution->process->segment->header.start_time,
               attribution->end_time);
}

void attribution_free(struct attribution *attribution) {
  g_hash_table_unref(attribution->sizes);
  g_array_unref(attribution->threads);
  accesses_free(attribution->accesses);
  splits_free(attribution->splits);
  touches_free(attribution->touches);
  stall_touches_free(attribution->stall_touches);
  naming_free(attribution->naming);
  g_free(attribution);
}
