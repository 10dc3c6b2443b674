/* Samples tell either the time of page faults or their number, and the other is shared among them.
 */
#ifndef PARLANCE_ATTACH_RECORDING_SAMPLED_FAULTS_H
#define PARLANCE_ATTACH_RECORDING_SAMPLED_FAULTS_H

#include "attach/tasks/tasks.h"
#include "maprt/samples/sample_records.h"

struct sampled_fault {
  struct segment_record sample; /* with its time, where the clock samples the kernel */
  struct finding found;
  uint64_t faults; /* that it stands for, where it does not */
};

void sampled_faults_add(struct task *task, struct sampled_fault fault);
/* For the first case: reads the kernel's count. */
void sampled_faults_share_count(struct task *task);
/* For the second: takes the time of the clock's samples that are missing. */
void sampled_faults_share_time(struct task *task, uint64_t time, uint64_t now);

#endif
