/* Turns the probes' requests into counts. */
#include "maprt/requests.h"

#include "maprt/arrays.h"
#include "maprt/faults.h"
#include "maprt/parts.h"
#include "maprt/pieces.h"
#include "maprt/sas.h"
#include "maprt/thinning.h"

enum { TALLY_COUNT_BITS = 8 };

/* A function's latest call says nothing about its own accesses. Leaving it out saves interning it,
 * and a record for each call that an access might follow. */
static FAST_PATH uint32_t node_around(uint32_t gate) {
  const struct __parlance_thread *probes = &local.probes;
  uint64_t traits = gate_traits[gate];
  uint32_t first_call = gate - (traits >> __parlance_trait_calls_before_shift & 0xffffff);
  unsigned depth = probes->depth & __parlance_max_depth;
  if (depth == 0) return probes->root;
  uint32_t top = probes->sentences[depth - 1];
  bool is_own = top - first_call < traits >> __parlance_trait_call_count_shift;
  return sas_below(&local.probes, depth - is_own);
}

/* A gate mostly meets the same one of the thread's stack arrays as the last time. */
static FAST_PATH uint32_t find_context(struct thread *thread, uint32_t gate, uintptr_t address) {
  if (address - thread->stack_begin >= thread->stack_size) return arrays_find(thread, address);
  const struct __parlance_thread *probes = &local.probes;
  uint8_t *hint = &thread->stack_hints[gate % STACK_HINTS];
  const struct __parlance_stack_array *array = &probes->stack_arrays[*hint];
  if (LIKELY(*hint < probes->stack_array_count && address - array->begin < array->size &&
             gate_contexts[array->gate_id]))
    return gate_contexts[array->gate_id];
  unsigned index = probes->stack_array_count & __parlance_max_stack_arrays;
  while (index-- > 0)
    if (address - probes->stack_arrays[index].begin < probes->stack_arrays[index].size) {
      *hint = (uint8_t)index;
      return arrays_find_on_stack(thread, address);
    }
  return 0;
}

/* Returns the record that it added to, else `previous`. */
static FAST_PATH struct segment_record *count(struct thread *thread,
                                              struct segment_record *previous, uint32_t node,
                                              uint32_t gate, struct __parlance_tally tally,
                                              bool estimated) {
  if (thread->teamwork.membership.index != 0 && gate_traits[gate] & __parlance_trait_once_per_team)
    return previous;
  uintptr_t address = tally.address & ((1UL << __parlance_size_shift) - 1);
  uint64_t size = tally.address >> __parlance_size_shift;
  uint32_t context = address ? find_context(thread, gate, address) : 0;
  struct segment_record *record = records_of_count(&thread->records, previous, node, gate, context);
  if (UNLIKELY(!record)) return previous;
  if (estimated) record->flags |= RECORD_ESTIMATED;
  record->events++;
  record->amount += tally.count * (size ? size : 1);
  return record;
}

static SLOW_PATH void look_at(struct thread *thread, uint32_t gate, struct __parlance_tally tally,
                              uint64_t requests, uint64_t earlier) {
  uintptr_t address = tally.address & ((1UL << __parlance_size_shift) - 1);
  if (!address) return;
  uint64_t traits = gate_traits[gate];
  struct sweep sweep = {address,
                        (int16_t)(traits & -(1 << __parlance_trait_stride_shift)) >>
                            __parlance_trait_stride_shift,
                        tally.count, requests, earlier};
  struct extent array = arrays_locate(thread, address);
  faults_collect(thread);
  if (traits & __parlance_trait_reads) parts_note_sweep(thread, array, sweep, PART_READ);
  if (!(traits & __parlance_trait_writes)) return;
  parts_note_sweep(thread, array, sweep, PART_WRITTEN);
  faults_notice_write(thread, array, address);
}

static SLOW_PATH void look_at_tallies(struct thread *thread, uint32_t first, uint32_t tallies,
                                      uint64_t requests) {
  for (uint32_t i = 0; i < tallies && i < __parlance_max_tallies; i++)
    if (local.probes.tallies[i].count)
      look_at(thread, first + i, local.probes.tallies[i], requests,
              thinning_site_of(thread, first)->requests);
}

static FAST_PATH void serve_touch(struct thread *thread, struct __parlance_gate *gate,
                                  unsigned long address) {
  struct weight weight = thinning_weigh(thread, gate, 1);
  if (UNLIKELY(weight.look))
    look_at(thread, gate->id, (struct __parlance_tally){address, 1}, weight.look, 0);
  count(thread, NULL, node_around(gate->id), gate->id,
        (struct __parlance_tally){address, weight.elapsed}, weight.elapsed != 1);
}

static __attribute__((noinline)) void
serve_tallies(struct thread *thread, struct __parlance_gate *gate, unsigned long value) {
  uint64_t work = value >> TALLY_COUNT_BITS;
  uint32_t tallies = value & ((1 << TALLY_COUNT_BITS) - 1);
  struct weight weight = thinning_weigh(thread, gate, work ? work : 1);
  if (UNLIKELY(weight.look)) look_at_tallies(thread, gate->id, tallies, weight.look);
  bool estimated = weight.elapsed != weight.work;
  uint32_t node = node_around(gate->id);
  uint32_t first = gate->id;
  struct segment_record *previous = NULL;
  for (uint32_t i = 0; i < tallies && i < __parlance_max_tallies; i++) {
    struct __parlance_tally tally = local.probes.tallies[i];
    if (tally.count == 0) continue;
    if (UNLIKELY(estimated)) tally.count = thinning_scale(thread, tally.count, weight);
    previous = count(thread, previous, node, first + i, tally, estimated);
  }
}

static SLOW_PATH void serve_announcement(struct __parlance_gate *gate) {
  const struct __parlance_tally *array = &local.probes.tallies[0];
  if (!arrays_announce(gate->id, array->address, array->count)) STORE(gate->offset, 0);
}

static SLOW_PATH void serve_carving(struct thread *thread, struct __parlance_gate *gate) {
  const struct __parlance_tally *piece = &local.probes.tallies[0];
  if (!pieces_carve(thread, gate->id, piece->address, piece->count)) STORE(gate->offset, 0);
}

void request_serve(unsigned long request, unsigned long value) {
  struct thread *thread = runtime_enter();
  if (UNLIKELY(!thread)) {
    if (recording) segment_count_loss(local.busy ? LOSS_INTERRUPTED : LOSS_RECORDS);
    return;
  }
  unsigned long kind = request & __parlance_request_mask;
  struct __parlance_gate *gate = (struct __parlance_gate *)(request - kind);
  if (kind == __parlance_request_tally)
    serve_tallies(thread, gate, value);
  else if (kind == __parlance_request_touch)
    serve_touch(thread, gate, value);
  else if (kind == __parlance_request_announce)
    serve_announcement(gate);
  else if (kind == __parlance_request_carve)
    serve_carving(thread, gate);
  runtime_leave();
}
