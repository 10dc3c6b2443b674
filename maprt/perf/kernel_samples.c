/* A signal from perf could interrupt a system call, so perf only logs the kernel's stacks. The
 * timer says whose time it was, and shares that among the stacks that were logged at its
 * instruction. */
#include "maprt/perf/kernel_samples.h"

enum { PERIOD = 1003000, RING_BYTES = 64 << 10, DEEPEST_STACK = 62, MOST_STACKS = 128 };

struct kernel_memory {
  uint32_t stacks[MOST_STACKS];
  struct held_sample {
    uintptr_t instruction;
    uint32_t node, stack;
    uint64_t time;
  } held[MOST_STACKS];
  /* It stands in for an instruction that perf has not met. */
  size_t fault_depth;
  uint64_t fault_stack[DEEPEST_STACK];
  uint64_t words[PERF_SAMPLE_WORDS];
  struct perf_sample sample;
};

void kernel_samples_start(struct thread *thread) {
  struct perf_state *state = perf_of(thread);
  if (!state->memory) state->memory = system_reserve(sizeof *state->memory);
  struct perf_event_attr event = perf_event_to_sample(PERF_COUNT_SW_CPU_CLOCK, 0);
  event.sample_period = PERIOD;
  event.exclude_user = 1;
  perf_event_include_kernel(&event, true);
  int error;
  state->held = 0;
  state->kernel_ring = perf_ring_open((struct ring_request){&event, .bytes = RING_BYTES}, &error);
  if (error) SET_BITS(segment->flags, SEGMENT_HIDES_KERNEL);
}

void kernel_samples_stop(struct thread *thread) {
  kernel_samples_release(thread, (struct sample_place){.entry = KERNEL_FOR_CALL});
  perf_ring_close(perf_of(thread)->kernel_ring);
  perf_of(thread)->kernel_ring = NULL;
}

/* Returns how many `stacks` there are, which is at least one. */
static unsigned find_stacks(struct perf_state *state, uintptr_t instruction, bool is_fault) {
  struct kernel_memory *memory = state->memory;
  struct perf_sample *sample = &memory->sample;
  unsigned count = 0;
  while (state->kernel_ring &&
         perf_sample_take(state->kernel_ring, memory->words, PERF_SAMPLE_WORDS, sample)) {
    if (frame_of(&sample->machine).instruction == instruction && count < MOST_STACKS)
      memory->stacks[count++] = perf_kernel_node(sample->kernel_stack, sample->kernel_depth);
    if (kernel_entry_at(&sample->machine) != KERNEL_FOR_FAULT) continue;
    memory->fault_depth = lesser(sample->kernel_depth, DEEPEST_STACK);
    for (size_t i = 0; i < memory->fault_depth; i++)
      memory->fault_stack[i] = sample->kernel_stack[i];
  }
  if (count) return count;
  memory->stacks[0] = is_fault ? perf_kernel_node(memory->fault_stack, memory->fault_depth) : 0;
  return 1;
}

void kernel_samples_add(struct thread *thread, struct sample_place place, uint64_t time) {
  struct perf_state *state = perf_of(thread);
  if (!state->memory) return;
  unsigned count = find_stacks(state, place.instruction, place.entry == KERNEL_FOR_FAULT);
  for (unsigned i = 0; i < count; i++)
    perf_record_kernel(thread, place, state->memory->stacks[i], time / count);
}

void kernel_samples_hold(struct thread *thread, uintptr_t instruction, uint32_t node,
                         uint64_t time) {
  struct perf_state *state = perf_of(thread);
  if (!state->memory) return;
  struct held_sample *held = state->memory->held;
  unsigned count = find_stacks(state, instruction, false);
  for (unsigned i = 0; i < count; i++) {
    if (state->held == MOST_STACKS)
      held[(time + i) % MOST_STACKS].time += time / count;
    else
      held[state->held++] =
          (struct held_sample){instruction, node, state->memory->stacks[i], time / count};
  }
}

void kernel_samples_release(struct thread *thread, struct sample_place place) {
  struct perf_state *state = perf_of(thread);
  for (; state->held; state->held--) {
    const struct held_sample *held = &state->memory->held[state->held - 1];
    place.instruction = held->instruction;
    place.node = held->node;
    perf_record_kernel(thread, place, held->stack, held->time);
  }
}
