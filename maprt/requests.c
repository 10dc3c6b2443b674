/* Turns the probes' requests into counts. */
#include "maprt/requests.h"

#include "maprt/arrays.h"
#include "maprt/sas.h"
#include "maprt/thinning.h"

enum {
  TALLY_COUNT_BITS = 8,
  /* A pointer that is indexed from one lies just before its array. */
  LEAD_STEP = 8,
  LONGEST_LEAD = 16,
};

static SLOW_PATH uint32_t find_just_after(const struct thread *thread, uintptr_t address) {
  uint32_t context = 0;
  for (uintptr_t lead = LEAD_STEP; !context && lead <= LONGEST_LEAD; lead += LEAD_STEP)
    context = arrays_find(thread, address + lead);
  return context;
}

static FAST_PATH void count(struct thread *thread, uint32_t node, uint32_t gate,
                            struct __parlance_tally tally, bool estimated) {
  if (thread->teamwork.membership.index != 0 && gate_traits[gate] & __parlance_trait_once_per_team)
    return;
  uintptr_t address = tally.address & ((1UL << __parlance_size_shift) - 1);
  uint64_t size = tally.address >> __parlance_size_shift;
  uint32_t context = address ? arrays_find(thread, address) : 0;
  if (UNLIKELY(address && !context)) context = find_just_after(thread, address);
  records_add(&thread->records, (struct segment_record){.kind = RECORD_COUNT,
                                                        .flags = estimated ? RECORD_ESTIMATED : 0,
                                                        .node = node,
                                                        .context = context,
                                                        .where = gate,
                                                        .amount = tally.count * (size ? size : 1)});
}

static FAST_PATH void serve_touch(struct thread *thread, struct __parlance_gate *gate,
                                  unsigned long address) {
  struct weight weight = thinning_weigh(thread, gate, 1);
  count(thread, sas_current(&local.probes), gate->id,
        (struct __parlance_tally){address, weight.elapsed}, weight.elapsed != 1);
}

static FAST_PATH void serve_tallies(struct thread *thread, struct __parlance_gate *gate,
                                    unsigned long value) {
  uint64_t work = value >> TALLY_COUNT_BITS;
  uint32_t tallies = value & ((1 << TALLY_COUNT_BITS) - 1);
  struct weight weight = thinning_weigh(thread, gate, work ? work : 1);
  bool estimated = weight.elapsed != weight.work;
  uint32_t node = sas_current(&local.probes);
  uint32_t first = gate->id;
  for (uint32_t i = 0; i < tallies && i < __parlance_max_tallies; i++) {
    struct __parlance_tally tally = local.probes.tallies[i];
    if (tally.count == 0) continue;
    if (UNLIKELY(estimated)) tally.count = thinning_scale(thread, tally.count, weight);
    count(thread, node, first + i, tally, estimated);
  }
}

static SLOW_PATH void serve_announcement(struct __parlance_gate *gate) {
  const struct __parlance_tally *array = &local.probes.tallies[0];
  if (!arrays_announce(gate->id, array->address, array->count)) STORE(gate->offset, 0);
}

void request_serve(unsigned long request, unsigned long value) {
  struct thread *thread = runtime_enter();
  if (UNLIKELY(!thread)) {
    if (recording) segment_count_loss(LOSS_RECORDS);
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
  runtime_leave();
}
