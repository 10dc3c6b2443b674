/* Finds a sample's kind and its array. */
#include "maprt/sampling/samples.h"

#include "maprt/arch/stall.h"
#include "maprt/counting/units.h"
#include "maprt/events/heap.h"
#include "maprt/events/statements.h"
#include "maprt/memory/arrays.h"
#include "maprt/memory/faults.h"
#include "maprt/os/images.h"
#include "maprt/perf/kernel_samples.h"
#include "maprt/samples/sample_records.h"
#include "maprt/team/timeline.h"
#include "maprt/trace/trace.h"
#include "maprt/unwind/callers.h"

enum { NEAR_STACK_POINTER = 4096 };

static uintptr_t operand_of(const ucontext_t *machine, enum stall_access *access) {
  uintptr_t address;
  return stall_access(machine, &address, access) ? address : 0;
}

/* A coroutine's stack is known only by the stack pointer. */
static bool is_on_stack(const ucontext_t *machine, uintptr_t address) {
  uintptr_t top = frame_of(machine).stack_pointer;
  return shadow_find(address) >= FIRST_STACK_OWNER || address - top < NEAR_STACK_POINTER;
}

static struct finding examine(const struct thread *thread, const ucontext_t *machine,
                              const struct fault *fault) {
  if (local.allocator_client)
    return (struct finding){SAMPLE_IN_ALLOCATOR, .array.owner = heap_context_in_hand(machine)};
  struct finding found = {.kind = fault ? SAMPLE_IN_FAULT : SAMPLE_ORDINARY};
  found.address = fault ? fault->address : operand_of(machine, &found.access);
  if (!found.address) return found;
  found.array = arrays_locate(thread, found.address);
  if (!found.array.owner && !fault)
    found.kind = is_on_stack(machine, found.address) ? SAMPLE_ON_STACK : SAMPLE_UNNAMED_MEMORY;
  return found;
}

/* The kernel's log knows better than the decoder which operand it was. */
static uintptr_t faulting_address(struct thread *thread, const ucontext_t *machine) {
  faults_collect(thread);
  const struct paging *paging = paging_of(thread);
  uintptr_t instruction = frame_of(machine).instruction;
  bool is_logged = paging->ring && paging->latest_instruction == instruction;
  enum stall_access access;
  return is_logged ? paging->latest_address : operand_of(machine, &access);
}

/* Some processors also say so when they interrupt a repeated string instruction. */
static bool is_in_fault(struct thread *thread, const ucontext_t *machine, uint64_t faults) {
  bool has_faulted = faults != paging_of(thread)->sampled;
  paging_of(thread)->sampled = faults;
  return has_faulted && is_resuming(machine);
}

static SLOW_PATH void sample_kernel(struct thread *thread, const ucontext_t *machine,
                                    const struct segment_record *sample, struct finding found) {
  struct sample_place place = {sample->sample.instruction,
                               sample->node,
                               found.array.owner,
                               found.address - found.array.begin,
                               0,
                               KERNEL_FOR_FAULT};
  if (found.kind == SAMPLE_IN_ALLOCATOR)
    place.entry = KERNEL_FOR_ALLOCATOR;
  else if (is_in_system_call(machine))
    place.entry = KERNEL_FOR_CALL;
  kernel_samples_add(thread, place, sample->sample.time);
}

enum sample_target sample_record(struct thread *thread, const ucontext_t *machine, uint64_t time,
                                 uint64_t faults) {
  uintptr_t instruction = frame_of(machine).instruction;
  if (images_role_of(instruction) == IMAGE_OWN) {
    faults_collect(thread);
    return IN_RUNTIME;
  }
  bool in_fault = is_in_fault(thread, machine, faults);
  struct fault fault = {instruction, in_fault ? faulting_address(thread, machine) : 0, 0};
  struct finding found = examine(thread, machine, in_fault ? &fault : NULL);
  faults_notice_sample(thread, faults, in_fault ? &fault : NULL);
  if (found.kind == SAMPLE_UNNAMED_MEMORY || found.kind == SAMPLE_ON_STACK)
    if (found.address - (uintptr_t)&local < sizeof local || units_hold(found.address))
      return IN_PROBE;
  if (in_fault) {
    time += sampler_of(thread)->paging_time;
    sampler_of(thread)->paging_time = 0;
  }
  struct segment_record sample = {
      RECORD_SAMPLE, .sample_kind = found.kind, .node = callers_of_sample(thread, machine),
      .context = found.array.owner, .sample = {instruction, .time = time}};
  sample.is_subnormal = stall_is_subnormal(machine);
  if (UNLIKELY(perf_settings.wants_kernel) && (in_fault || is_in_system_call(machine)))
    sample_kernel(thread, machine, &sample, found);
  uint64_t now = sampler_of(thread)->sampled_time;
  if (statement_takes_sample(time)) {
    /* One with no time still tells how well the run was sampled. */
    sample_records_add(thread, (struct segment_record){RECORD_SAMPLE, .node = sample.node},
                       (struct finding){0}, now);
    sample.context = statement.context;
  } else {
    sample_records_add(thread, sample, found, now);
  }
  if (is_tracing())
    trace_add(thread, (struct segment_event){EVENT_SAMPLE, .sample_kind = sample.sample_kind,
                                             .node = sample.node, .context = sample.context,
                                             .sampled_time = time, .begin = now,
                                             .instruction = instruction});
  timeline_add(thread, (struct cause){instruction, sample.node, sample.context}, now, time, false);
  return IN_PROGRAM;
}
