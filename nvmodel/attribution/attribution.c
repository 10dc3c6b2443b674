/* Names a process's memory, then takes its threads through their counts, times and events. */
#include "nvmodel/attribution/attribution.h"

#include "nvmodel/attribution/counts.h"
#include "nvmodel/attribution/splits.h"
#include "nvmodel/attribution/times.h"
#include "nvmodel/exactness/exactness.h"
#include "nvmodel/naming/sizes.h"
#include "nvmodel/trace/event_rows.h"

void attribute_process(const struct process *process, uint64_t end_time, thread_receiver *receive,
                       void *receiver) {
  g_autoptr(GHashTable) sizes = sizes_new();
  struct attribution attribution = {
      process, sizes, naming_new(process, sizes), accesses_new(process), touches_new(), NULL, NULL};
  attribution.plain_touches = plain_touches_new(process, attribution.naming);
  unsigned scale = history_scale(process->segment);
  g_autoptr(GArray) threads = list_threads(process->segment);
  exactness_decide(process, attribution.naming, sizes);
  /* Any thread's time may be split by any other's counts. */
  for (unsigned i = 0; i < threads->len; i++) {
    struct thread_work *thread = &g_array_index(threads, struct thread_work, i);
    thread->costs = costs_new();
    counts_add(&attribution, thread);
  }
  attribution.splits = splits_new(&attribution, threads);
  for (unsigned i = 0; i < threads->len; i++) {
    struct thread_work *thread = &g_array_index(threads, struct thread_work, i);
    thread->activity = activity_new(process->segment, scale);
    double seconds = times_add(&attribution, thread, end_time);
    struct segment_thread unlisted = {.id = thread->id};
    receive(receiver, &(struct thread_result){thread->entry ? thread->entry : &unlisted, seconds,
                                              thread->costs, thread->activity});
    activity_free(thread->activity);
    costs_free(thread->costs);
  }
  if (process->trace_output)
    event_rows_write(
        &(struct event_source){process, attribution.naming, attribution.splits, end_time});
  sizes_finish(sizes, process->segment->header.start_time, end_time);
  accesses_free(attribution.accesses);
  splits_free(attribution.splits);
  touches_free(attribution.touches);
  plain_touches_free(attribution.plain_touches);
  naming_free(attribution.naming);
}
