/* The probes that the pass writes into a program.
 *
 * They take slots by number, because naming a variable would offend `default(none)`. Each does
 * nothing while C++ evaluates it at compile time, and is one return statement, as C++11 wants. */
#include "instrumenter/prelude/arch/portable.h"

__parlance_inline __parlance_constexpr unsigned long
__parlance_address(const volatile void *__pointer) {
  return __parlance_folding ? 0 : (unsigned long)__pointer;
}

__parlance_inline __parlance_constexpr int __parlance_touch(unsigned __slot,
                                                            unsigned long __address) {
  return __parlance_folding ? 0 : __parlance_machine_touch(__slot, __address);
}

/* Tallies go in three steps: if they are due, put each, then send them. */
__parlance_inline __parlance_constexpr int __parlance_due(unsigned __slot, unsigned long __work) {
  return __parlance_folding ? 0 : __parlance_machine_due(__slot, __work);
}

__parlance_inline __parlance_constexpr int __parlance_put(unsigned __index, unsigned long __address,
                                                          unsigned long __count) {
  return __parlance_folding ? 0 : __parlance_machine_put(__index, __address, __count);
}

__parlance_inline __parlance_constexpr int __parlance_send(unsigned __slot, unsigned __tallies,
                                                           unsigned long __work) {
  return __parlance_folding ? 0
                            : __parlance_machine_request(__slot, __parlance_request_tally,
                                                         __work << 8 | __tallies);
}

__parlance_inline __parlance_constexpr int __parlance_pending(int __change) {
  return __parlance_folding ? 0 : __parlance_machine_pending(__change);
}

/* A library call that moves `__count` elements. */
__parlance_inline __parlance_constexpr int
__parlance_touch_many(unsigned __slot, unsigned long __address, unsigned long __count) {
  return __builtin_expect(__parlance_due(__slot, __count / 8 + 1), 0)
             ? (__parlance_put(0, __address, __count), __parlance_send(__slot, 1, __count / 8 + 1))
             : 0;
}

__parlance_inline __parlance_constexpr unsigned long __parlance_enter(void) {
  return __parlance_folding ? 0 : __parlance_machine_depth();
}

__parlance_inline __parlance_constexpr int __parlance_call(unsigned __slot, unsigned long __depth) {
  return __parlance_folding ? 0 : __parlance_machine_push(__slot, __depth);
}

__parlance_inline __parlance_constexpr int __parlance_leave(unsigned long __depth) {
  return __parlance_folding ? 0 : __parlance_machine_set_depth(__depth);
}

__parlance_inline int __parlance_static_array(unsigned __slot, const volatile void *__begin,
                                              unsigned long __size) {
  if (!*(volatile int *)&__parlance_slots[__slot].offset) return 0;
  __parlance_machine_put(0, (unsigned long)__begin, __size);
  return __parlance_machine_request(__slot, __parlance_request_announce, 0);
}

/* The call is made active again, since its callee may have left calls of its own on top. */
__parlance_inline int __parlance_suballocate(const volatile void *__block, unsigned __slot,
                                             unsigned long __depth, unsigned long __size) {
  if (!*(volatile int *)&__parlance_slots[__slot].offset || !__block) return 0;
  __parlance_machine_push(__slot, __depth);
  __parlance_machine_put(0, (unsigned long)__block, __size);
  return __parlance_machine_request(__slot, __parlance_request_suballocate, 0);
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
