/* Perf's event for faults makes each one dearer, so it serves only where the kernel is hidden. */
#include "attach/recording/sampled_faults.h"

#include "maprt/memory/heat_maps.h"
#include "nvmodel/containers/for_each.h"

/* Hidden time that no sampled fault explains by then was spent on something else. */
enum { MOST_HIDDEN_TIME = 8 * SAMPLE_PERIOD, SHORTEST_FAULT = 100, LONGEST_FAULT = 200000 };

static void record_count(struct thread *thread, const struct sampled_fault *fault, uint64_t count) {
  struct finding found = fault->found;
  struct segment_record *record =
      records_find(&thread->side_records,
                   (struct segment_record){RECORD_FAULT, .flags = RECORD_ESTIMATED,
                                           .node = fault->sample.node, .context = found.array.owner,
                                           .fault.instruction = fault->sample.sample.instruction});
  if (!record) return;
  record->fault.samples++;
  record->fault.faults += count;
  record->fault.offset = found.address - found.array.begin;
  heat_note(thread, found.array, found.address,
            (struct heat_sample){HEAT_FIRST_TOUCH, RECORD_ESTIMATED, 1, count});
}

static void record_time(struct thread *thread, struct sampled_fault fault, uint64_t time,
                        uint64_t now) {
  struct finding found = fault.found;
  struct sample_place place = {fault.sample.sample.instruction,
                               fault.sample.node,
                               found.array.owner,
                               found.address - found.array.begin,
                               0,
                               KERNEL_FOR_FAULT};
  fault.sample.sample.time = time;
  sample_records_add(thread, fault.sample, found, now);
  if (perf_settings.wants_kernel) perf_record_kernel(thread, place, 0, time);
}

void sampled_faults_add(struct task *task, struct sampled_fault fault) {
  if (fault.faults) record_count(task->thread, &fault, fault.faults);
  if (!task->faults) task->faults = g_array_new(FALSE, FALSE, sizeof fault);
  g_array_append_val(task->faults, fault);
}

void sampled_faults_share_count(struct task *task) {
  if (segment->flags & SEGMENT_HIDES_KERNEL || !task->faults || !task->faults->len) return;
  uint64_t count = MAX(tasks_fault_count(task), task->shared_faults);
  uint64_t each =
      MIN((count - task->shared_faults) / task->faults->len, SAMPLE_PERIOD / SHORTEST_FAULT);
  FOR_EACH(const struct sampled_fault, fault, task->faults) {
    record_count(task->thread, fault, each);
  }
  g_array_set_size(task->faults, 0);
  task->shared_faults = count;
}

void sampled_faults_share_time(struct task *task, uint64_t time, uint64_t now) {
  double faults = 0;
  task->hidden_time += time;
  FOR_EACH(const struct sampled_fault, fault, task->faults) { faults += (double)fault->faults; }
  if (!faults || !task->hidden_time) {
    if (task->hidden_time > MOST_HIDDEN_TIME) task->hidden_time = 0;
    if (faults) g_array_remove_range(task->faults, 0, task->faults->len - 1);
    return;
  }
  double each = MIN((double)task->hidden_time / faults, LONGEST_FAULT);
  FOR_EACH(const struct sampled_fault, fault, task->faults) {
    record_time(task->thread, *fault, (uint64_t)(each * (double)fault->faults), now);
  }
  g_array_set_size(task->faults, 0);
  task->hidden_time = 0;
}
