/* Gives a probed copy its weight, and the sentences of any clean code that has called it. */
#include "maprt/checks/checks.h"

#include "maprt/checks/intervals.h"
#include "maprt/thread/budget.h"
#include "maprt/unwind/callers.h"

/* Probed frames are larger than clean ones, so a recursion gets this part of the stack for them. */
enum { STACK_PARTS = 64, INTERVAL_FOR_EACH_PART = 32 };

void checks_open(struct __parlance_unit *unit) {
  unit->check = check_portable;
  unit->preserving_check = check_preserving;
  for (unsigned long i = 0; i < unit->check_count; i++) intervals_open(&unit->checks[i]);
}

static uint64_t least_interval(const struct thread *thread, uintptr_t stack_pointer) {
  uintptr_t room = stack_pointer - thread->stack_begin;
  if (LIKELY(local.probes.depth < __parlance_max_depth) || room >= thread->stack_size ||
      budget_is_exact())
    return 1;
  return greater(
      (thread->stack_size - room) * STACK_PARTS / thread->stack_size * INTERVAL_FOR_EACH_PART, 1);
}

static unsigned long frame_for(struct thread *thread, unsigned long callee, struct frame place) {
  bool may_lack_callers = PEEK(has_clean_code) && callee != __parlance_callee_handed_on &&
                          callee != sas_callee(&local.probes);
  if (may_lack_callers) budget_charge(account_of(thread), COST_OF_UNWINDING);
  bool has_callers = may_lack_callers && callers_cover(thread, place);
  /* At the limit, the last entry is reused. */
  return lesser(local.probes.depth, __parlance_max_depth - 1) << __parlance_frame_depth_shift |
         has_callers * __parlance_frame_has_callers | __parlance_frame_is_kept;
}

unsigned long check_serve(unsigned long address, unsigned long value, uintptr_t instruction,
                          uintptr_t stack_pointer, uintptr_t frame_pointer) {
  ENTERED thread = runtime_enter();
  if (UNLIKELY(!thread)) {
    if (recording) segment_count_loss(local.busy ? LOSS_INTERRUPTED : LOSS_RECORDS);
    return 0;
  }
  if (address & 1)
    return intervals_iterate(thread, (struct __parlance_check *)(address - 1), value);
  struct __parlance_check *check = (struct __parlance_check *)address;
  unsigned long frame =
      frame_for(thread, value, (struct frame){instruction, stack_pointer, frame_pointer});
  if (!check) return frame | __parlance_frame_is_brief;
  return intervals_weigh(thread, check, least_interval(thread, stack_pointer))
             << __parlance_weight_shift |
         frame;
}
