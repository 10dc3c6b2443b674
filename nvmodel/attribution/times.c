/* Maps times up to arrays and scopes, conserving each thread's time. */
#include "nvmodel/attribution/times.h"

#include "nvmodel/attribution/causes.h"
#include "nvmodel/attribution/splits.h"
#include "nvmodel/model/code_samples.h"
#include "nvmodel/segments/changes.h"

static const double nanosecond = 1e-9;

static enum cost_verb verb_of_sample(const struct segment_record *record, bool has_array) {
  if (record->sample_kind == SAMPLE_IN_FAULT) return COST_AWAITS_PAGE;
  if (record->sample_kind == SAMPLE_IN_ALLOCATOR) return COST_ALLOCATES;
  if (has_array) return COST_STALLS;
  if (record->sample_kind == SAMPLE_UNNAMED_MEMORY || record->context) return COST_STALLS_UNNAMED;
  return record->sample_kind == SAMPLE_ON_STACK ? COST_USES_STACK : COST_EXECUTES;
}

static void add_code_sample(const struct process *process, const struct segment_record *record,
                            const struct call_path *path, const struct cost *cost) {
  if (path->in_library || !path->sas || !path->sas->loop || VERB_IS_IN(cost->verb, PAGING_VERBS))
    return;
  struct code_sample sample = {.seconds = cost->seconds,
                               .samples = cost->count,
                               .subnormal_seconds = record->is_subnormal ? cost->seconds : 0};
  sample.module = process_module_at(process, record->sample.instruction, &sample.address);
  if (sample.module && sample.module->file)
    code_samples_add(process->model->code_samples, path->sas->loop, sample);
}

static void add_sample(const struct attribution *attribution, const struct segment_record *record,
                       double scale, const struct thread_work *thread) {
  struct call_path path =
      call_path_at_address(attribution->process, record->node, record->sample.instruction);
  struct array *array = naming_context(attribution->naming, record->context);
  struct cost cost = cost_in(&path, verb_of_sample(record, array));
  struct split split = {0};
  cost.array = array;
  cost.seconds = record->sample.time * nanosecond * scale;
  cost.count = record->sample.samples;
  activity_add_span(thread->activity, path.sas, record->sample.span);
  if (!record->sample.time) {
    costs_add(thread->costs, &cost);
    return;
  }
  add_code_sample(attribution->process, record, &path, &cost);
  call_costs_add(thread->activity->calls, attribution->process, record, cost.seconds);
  if (cost.verb == COST_STALLS)
    accesses_add_stall(attribution->accesses, &cost,
                       record->flags & RECORD_NO_OFFSET ? NULL : &record->sample.offset,
                       thread->costs);
  else if (VERB_IS_IN(cost.verb, PAGING_VERBS))
    costs_add(thread->costs, &cost);
  else
    split = splits_add(attribution->splits, &path, &cost, thread->costs);
  if (!array) activity_note_split(thread->activity, record->node, split, cost.seconds);
}

static void add_span(const struct attribution *attribution, const struct segment_record *record,
                     struct activity *activity) {
  activity_add_span(activity, call_path_at_address(attribution->process, record->node, 0).sas,
                    record->span.span);
}

static void add_stall_address(const struct attribution *attribution,
                              const struct segment_record *record, double scale,
                              struct activity *activity) {
  struct stall_address row = {
      naming_context(attribution->naming, record->context),
      call_path_at_address(attribution->process, record->node, record->stall_address.instruction),
      record, record->stall_address.time * nanosecond * scale};
  g_array_append_val(activity->stall_addresses, row);
}

/* For the kinds whose key is an instruction, and that have no time. */
static void add_count(const struct attribution *attribution, const struct segment_record *record,
                      struct cost counted, struct costs *costs) {
  struct call_path path = call_path_at_address(attribution->process, record->node, record->any.key);
  struct cost cost = cost_in(&path, counted.verb);
  cost.array = naming_context(attribution->naming, record->context);
  cost.object = process_object(attribution->process, record->object);
  cost.count = counted.count;
  cost.is_estimated = counted.is_estimated;
  costs_add(costs, &cost);
}

static void add_counts(const struct attribution *attribution, const struct segment_record *record,
                       struct costs *costs) {
  struct cost counted = {.count = record->any.amount};
  if (record->kind == RECORD_FAULT) {
    counted.verb = COST_FAULTS;
    counted.is_estimated = record->flags & RECORD_ESTIMATED;
  } else if (record->kind == RECORD_COUNTER) {
    counted.verb = COST_RAISES_EVENT;
    counted.is_estimated = true;
  } else if (record->kind == RECORD_STOP) {
    counted = (struct cost){COST_STOPS, .count = record->stop.stops};
  } else if (record->kind == RECORD_TRANSFER && record->transfer_kind == TRANSFER_MAP &&
             naming_context(attribution->naming, record->context)) {
    counted = (struct cost){COST_MAPS_FILE, .count = record->transfer.calls};
  } else {
    return;
  }
  add_count(attribution, record, counted, costs);
}

static enum cost_verb verb_of_wait(const struct segment_record *record) {
  switch (record->wait_kind) {
  case WAIT_IDLE: return COST_IDLES;
  case WAIT_LOCK: return COST_WAITS_FOR_LOCK;
  case WAIT_TASKS: return COST_WAITS_FOR_TASKS;
  case WAIT_CONDITION: return COST_WAITS_FOR_CONDITION;
  case WAIT_JOIN: return COST_WAITS_TO_JOIN;
  case WAIT_LATE_SENDER: return COST_WAITS_FOR_SENDER;
  case WAIT_LATE_RECEIVER: return COST_WAITS_FOR_RECEIVER;
  case WAIT_COLLECTIVE:
    return record->context || record->object ? COST_WAITS_AT_COLLECTIVE : COST_STARTS_OR_ENDS_MPI;
  case WAIT_SLEEP: return COST_SLEEPS;
  default: return COST_WAITS_AT_BARRIER;
  }
}

static struct cost cost_of_calls(const struct attribution *attribution,
                                 const struct segment_record *record, enum cost_verb verb) {
  struct call_path path = call_path_at_address(attribution->process, record->node, 0);
  struct cost cost = cost_in(&path, verb);
  cost.array = naming_context(attribution->naming, record->context);
  cost.object = process_object(attribution->process, record->object);
  cost.is_estimated = process_is_attached(attribution->process);
  return cost;
}

static bool has_cause(const struct segment_record *wait) {
  return wait->wait_kind < WAIT_LATE_SENDER;
}

static void add_wait(const struct attribution *attribution, const struct segment_record *record,
                     double scale, GHashTable *causes, struct costs *costs) {
  struct cost cost = cost_of_calls(attribution, record, verb_of_wait(record));
  cost.count = record->wait.waits;
  cost.seconds = record->wait.time * nanosecond * scale;
  if (has_cause(record))
    causes_add_wait(attribution, causes, record, cost, costs);
  else
    costs_add(costs, &cost);
}

static bool is_transfer(const struct segment_record *record) {
  return record->kind == RECORD_TRANSFER && record->transfer_kind <= TRANSFER_RECEIVE;
}

/* A stream that was ever seen with a buffer has one. */
static const char *buffering_of(const struct segment_record *record) {
  if (record->transfer.form == FILE_BYTES_OF_ITEMS) return g_intern_static_string("unformatted");
  if (record->transfer.form == FILE_BYTES_OF_TEXT_ITEMS) return g_intern_static_string("formatted");
  if (record->flags & RECORD_BUFFERED) return g_intern_static_string("buffered");
  return g_intern_static_string(record->flags & RECORD_UNBUFFERED ? "unbuffered" : "direct");
}

static const char *pattern_of(const struct segment_record *record) {
  static const char *const names[] = {[FILE_SEQUENTIAL] = "sequential",
                                      [FILE_STRIDED] = "strided",
                                      [FILE_RANDOM] = "random",
                                      [FILE_READ_AGAIN] = "read again"};
  bool is_known =
      record->file_pattern < G_N_ELEMENTS(names) &&
      (record->file_pattern != FILE_READ_AGAIN || record->transfer_kind == TRANSFER_READ);
  return is_known ? names[record->file_pattern] : NULL;
}

static void add_transfer(const struct attribution *attribution, const struct segment_record *record,
                         double scale, struct costs *costs) {
  static const enum cost_verb verbs[] = {[TRANSFER_READ] = COST_READS_FILE,
                                         [TRANSFER_WRITE] = COST_WRITES_FILE,
                                         [TRANSFER_SEND] = COST_SENDS,
                                         [TRANSFER_RECEIVE] = COST_RECEIVES};
  struct cost cost = cost_of_calls(attribution, record, verbs[record->transfer_kind]);
  if (record->transfer_kind >= TRANSFER_SEND) cost.peer = record->transfer.peer;
  if (record->transfer_kind < TRANSFER_SEND) {
    cost.buffering = buffering_of(record);
    cost.file_pattern = pattern_of(record);
    cost.system_calls = record->transfer.system_calls;
    cost.is_estimated |= record->flags & RECORD_ESTIMATED;
  }
  cost.count = record->transfer.calls;
  cost.bytes = record->transfer.bytes;
  cost.seconds = record->transfer.time * nanosecond * scale;
  costs_add(costs, &cost);
}

static void add_unplaced(struct costs *costs, enum cost_verb verb, double seconds) {
  if (seconds > 0) costs_add(costs, &(struct cost){.verb = verb, .seconds = seconds});
}

static double seconds_between(uint64_t start, uint64_t end) {
  return growth(start, end) * nanosecond;
}

/* Of a wait that had not ended. A `start` of zero means that there is none. */
static double pending_seconds(const struct segment_file *segment, uint64_t start, uint64_t end) {
  return start ? seconds_between(start, end) - changes_paused_seconds(segment, start, end) : 0;
}

struct recorded_seconds {
  double samples, overhead, waits, transfers;
};

static struct recorded_seconds sum_records(const struct attribution *attribution,
                                           const struct thread_work *thread) {
  struct recorded_seconds sums = {0};
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    const struct segment_record *record = record_at(attribution, i);
    if (record->kind == RECORD_SAMPLE) sums.samples += record->sample.time * nanosecond;
    if (record->kind == RECORD_OVERHEAD) sums.overhead += record->overhead.time * nanosecond;
    if (record->kind == RECORD_WAIT) sums.waits += record->wait.time * nanosecond;
    if (is_transfer(record)) sums.transfers += record->transfer.time * nanosecond;
  }
  return sums;
}

static double scale_to_fit(double seconds, double room) {
  return seconds > 0 && seconds > room ? MAX(room, 0) / seconds : 1;
}

/* Waits and transfers are timed and samples are not, so samples give way where both exceed the
 * thread's life. */
double times_add(const struct attribution *attribution, const struct thread_work *thread) {
  const struct segment_thread *entry = thread->entry;
  uint64_t end_time = entry && entry->end_time ? entry->end_time : attribution->end_time;
  const struct segment_file *segment = attribution->process->segment;
  double paused =
      entry && !entry->is_helper ? changes_paused_seconds(segment, entry->start_time, end_time) : 0;
  double pending = entry ? pending_seconds(segment, entry->wait_start, end_time) : 0;
  struct recorded_seconds recorded = sum_records(attribution, thread);
  double timed = pending + recorded.waits + recorded.transfers;
  double sampled = recorded.overhead + recorded.samples;
  double seconds =
      entry && !entry->is_helper ? seconds_between(entry->start_time, end_time) : timed + sampled;
  double timed_scale = scale_to_fit(timed, seconds - paused);
  double sample_scale = scale_to_fit(sampled, seconds - paused - timed);
  g_autoptr(GHashTable) causes = causes_of_short_waits(attribution, thread);
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    const struct segment_record *record = record_at(attribution, i);
    if (record->kind == RECORD_SAMPLE) add_sample(attribution, record, sample_scale, thread);
    if (record->kind == RECORD_STALL_ADDRESS)
      add_stall_address(attribution, record, sample_scale, thread->activity);
    if (record->kind == RECORD_SPAN) add_span(attribution, record, thread->activity);
    add_counts(attribution, record, thread->costs);
    if (record->kind == RECORD_KERNEL)
      kernel_costs_add(thread->activity->kernel_costs, attribution->process, attribution->naming,
                       record);
    if (record->kind == RECORD_WAIT)
      add_wait(attribution, record, timed_scale, causes, thread->costs);
    if (is_transfer(record)) add_transfer(attribution, record, timed_scale, thread->costs);
  }
  for (unsigned i = thread->first_record; i < thread->end_record; i++)
    activity_add_history(thread->activity, attribution->naming, record_at(attribution, i),
                         sample_scale);
  activity_add_heat_samples(
      thread->activity, attribution->naming,
      g_hash_table_lookup(segment->heat_samples, GUINT_TO_POINTER(thread->id)), sample_scale);
  add_unplaced(thread->costs, entry && entry->is_in_call ? COST_SLEEPS : COST_IDLES,
               pending * timed_scale);
  add_unplaced(thread->costs, COST_IS_PROFILED, recorded.overhead * sample_scale);
  add_unplaced(thread->costs, COST_IS_PAUSED, paused);
  add_unplaced(thread->costs, COST_IS_UNSAMPLED, seconds - paused - timed - sampled);
  return seconds;
}
