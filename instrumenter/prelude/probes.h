/* The probes that the pass writes into a program.
 *
 * They take slots by number, because naming a variable would offend `default(none)`. Each does
 * nothing while C++ evaluates it at compile time, and is one return statement, as C++11 wants. */
#include "instrumenter/prelude/arch/portable.h"

__parlance_inline __parlance_constexpr unsigned long
__parlance_address(const volatile void *__pointer) {
  return __parlance_folding ? 0 : (unsigned long)__pointer;
}

/* Whether a check chooses the probed copy. */
__parlance_inline __parlance_constexpr int __parlance_due(unsigned __check) {
  return __parlance_folding ? 0 : __parlance_machine_due(__check);
}

/* For a function whose check has: its weight, above its frame. Were this constexpr, Clang would
 * take it for a constant in an arm of `?:`, and call it whatever the condition. */
__parlance_inline unsigned long __parlance_begin(unsigned __check, unsigned __callee) {
  return __parlance_machine_ask((unsigned long)&__parlance_checks[__check], __callee);
}

/* For a probe that has no frame: only the weight. */
__parlance_inline unsigned long __parlance_weigh(unsigned __check, unsigned long __given) {
  return __given != ~0UL
             ? __given
             : __parlance_begin(__check, __parlance_callee_handed_on) >> __parlance_weight_shift;
}

/* For a loop whose countdown has run out: the weight of this iteration. */
__parlance_inline unsigned long __parlance_iterate(unsigned __check, long *__countdown,
                                                   unsigned long *__answer) {
  *__answer = __parlance_machine_ask((unsigned long)&__parlance_checks[__check] + 1, *__answer);
  *__countdown = (long)(*__answer >> 2 * __parlance_loop_field_bits);
  return *__answer & ((1UL << __parlance_loop_field_bits) - 1);
}

__parlance_inline __parlance_constexpr int __parlance_is_open(unsigned __slot) {
  return __parlance_folding ? 0 : __parlance_machine_is_open(__slot);
}

__parlance_inline __parlance_constexpr int
__parlance_touch(unsigned __slot, unsigned long __address, unsigned long __weight) {
  return __parlance_folding
             ? 0
             : __parlance_machine_request(__slot, __parlance_request_touch, __address, __weight);
}

/* Tallies go in three steps: if their slot is open, put each, then send them. */
__parlance_inline __parlance_constexpr int __parlance_put(unsigned __index, unsigned long __address,
                                                          unsigned long __count) {
  return __parlance_folding ? 0 : __parlance_machine_put(__index, __address, __count);
}

__parlance_inline __parlance_constexpr int __parlance_send(unsigned __slot, unsigned __tallies,
                                                           unsigned long __weight) {
  return __parlance_folding
             ? 0
             : __parlance_machine_request(__slot, __parlance_request_tally, __tallies, __weight);
}

__parlance_inline __parlance_constexpr int __parlance_pending(int __change) {
  return __parlance_folding ? 0 : __parlance_machine_pending(__change);
}

/* A library call that moves `__count` elements. */
__parlance_inline __parlance_constexpr int __parlance_touch_many(unsigned __slot,
                                                                 unsigned long __address,
                                                                 unsigned long __count,
                                                                 unsigned long __weight) {
  return __builtin_expect(__weight != 0, 0) && __parlance_is_open(__slot)
             ? (__parlance_put(0, __address, __count), __parlance_send(__slot, 1, __weight))
             : 0;
}

/* The frame of code that probed code has called directly. */
__parlance_inline __parlance_constexpr unsigned long __parlance_enter(unsigned long __weight) {
  return __parlance_folding || !__weight || !__parlance_this_unit.thread
             ? 0
             : __parlance_machine_depth() << __parlance_frame_depth_shift |
                   __parlance_frame_is_kept;
}

__parlance_inline __parlance_constexpr int __parlance_call(unsigned __slot, unsigned long __frame,
                                                           unsigned __callee) {
  return __parlance_folding ? 0
                            : __parlance_machine_push(__slot, __frame, __callee,
                                                      (unsigned long)__builtin_return_address(0));
}

__parlance_inline __parlance_constexpr int __parlance_leave(unsigned long __frame) {
  return __parlance_folding ? 0 : __parlance_machine_leave(__frame);
}

/* Before what nothing may follow, such as a tail call. A probed caller removes the sentences that
 * stay, and a clean one would not, so under that the frame ends here. Returns what is left of it.
 */
__parlance_inline __parlance_constexpr unsigned long __parlance_release(unsigned long __frame) {
  return __frame & __parlance_frame_has_callers ? (unsigned long)__parlance_leave(__frame)
                                                : __frame;
}

/* Before clean code runs in this frame, whose calls are not the latest one that had a probe. */
__parlance_inline __parlance_constexpr int __parlance_forget_call(unsigned long __frame) {
  return __parlance_folding || !__frame ||
                 __parlance_machine_depth() <= __frame >> __parlance_frame_depth_shift
             ? 0
             : (__parlance_machine_leave(((__frame >> __parlance_frame_depth_shift) + 1)
                                         << __parlance_frame_depth_shift),
                __parlance_machine_forget_callee(__frame >> __parlance_frame_depth_shift));
}

__parlance_inline __parlance_constexpr unsigned long
__parlance_hold_in(unsigned long __frame, unsigned __slot, unsigned __callee) {
  return (void)__parlance_call(__slot, __frame, __callee), __frame;
}

/* Enters a sentence that is wanted even where there is no frame, in the function `__own`. Returns
 * a frame to let go of after it. */
__parlance_inline __parlance_constexpr unsigned long
__parlance_hold(unsigned __slot, unsigned long __frame, unsigned __callee, unsigned __own) {
  return __parlance_hold_in(
      __frame || __builtin_expect(!__parlance_is_open(__slot), 1) || !__parlance_this_unit.thread
          ? __frame
      : __own == __parlance_callee_handed_on ? __parlance_enter(1) | __parlance_frame_is_brief
                                             : __parlance_machine_ask(0, __own),
      __slot, __callee);
}

__parlance_inline __parlance_constexpr int __parlance_let_go(unsigned long __frame) {
  return __frame & __parlance_frame_is_brief ? __parlance_leave(__frame) : 0;
}

__parlance_inline int __parlance_static_array(unsigned __slot, const volatile void *__begin,
                                              unsigned long __size) {
  if (!__parlance_machine_is_open(__slot)) return 0;
  __parlance_machine_put(0, (unsigned long)__begin, __size);
  return __parlance_machine_request(__slot, __parlance_request_announce, 0, 1);
}

/* The call is made active again, since its callee may have left calls of its own on top. A null
 * block is reported too, so that a call which returns nothing else is soon no longer asked. */
__parlance_inline int __parlance_suballocate(const volatile void *__block, unsigned __slot,
                                             unsigned long __frame, unsigned long __size) {
  if (__frame) {
    __parlance_call(__slot, __frame, __parlance_callee_unknown);
    __parlance_machine_put(0, (unsigned long)__block, __size);
    __parlance_machine_request(__slot, __parlance_request_suballocate, 0, 1);
  }
  return __parlance_let_go(__frame);
}

__parlance_inline unsigned __parlance_stack_arrays(void) {
  return __parlance_this_unit.thread ? __parlance_machine_thread()->stack_array_count : 0;
}

__parlance_inline void __parlance_forget_stack_arrays(const unsigned *__count) {
  if (__parlance_this_unit.thread) __parlance_machine_thread()->stack_array_count = *__count;
}

__parlance_inline int __parlance_stack_array(unsigned __slot, unsigned __index,
                                             const volatile void *__begin, unsigned long __size) {
  volatile struct __parlance_thread *__owner;
  if (!__parlance_this_unit.thread) return 0;
  __owner = __parlance_machine_thread();
  if (__index >= __parlance_max_stack_arrays) __index = __parlance_max_stack_arrays - 1;
  __owner->stack_arrays[__index].begin = (unsigned long)__begin;
  __owner->stack_arrays[__index].size = (unsigned)__size;
  __owner->stack_arrays[__index].slot_id = __parlance_slots[__slot].id;
  __owner->stack_array_count = __index + 1;
  return 0;
}
