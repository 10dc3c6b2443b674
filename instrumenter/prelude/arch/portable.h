/* The machine operations under the probes, in plain C, for any 64-bit ELF target. A processor's
 * `machine.h` defines the same functions, and pass/arch/processors.cpp chooses between them. */
#include "instrumenter/prelude/arch/unit.h"

__parlance_inline volatile struct __parlance_thread *__parlance_machine_thread(void) {
  return (struct __parlance_thread *)((char *)__builtin_thread_pointer() +
                                      __parlance_this_unit.thread);
}

__parlance_inline int __parlance_machine_due(unsigned __check) {
  long __offset = *(volatile int *)&__parlance_checks[__check].offset;
  volatile long *__countdown;
  if (!__offset) return 0;
  __countdown = (volatile long *)((char *)__builtin_thread_pointer() + __offset);
  *__countdown = *__countdown - 1;
  return *__countdown < 0;
}

__parlance_inline unsigned long __parlance_machine_ask(unsigned long __check,
                                                       unsigned long __value) {
  unsigned long __answer = __parlance_this_unit.check(__check, __value);
  /* The runtime unwinds from here, so that must be no tail call. */
  __asm__ __volatile__("");
  return __answer;
}

__parlance_inline int __parlance_machine_is_open(unsigned __slot) {
  return *(volatile int *)&__parlance_slots[__slot].state;
}

__parlance_inline int __parlance_machine_put(unsigned __index, unsigned long __address,
                                             unsigned long __count) {
  volatile struct __parlance_tally *__tallies =
      (struct __parlance_tally *)((char *)__builtin_thread_pointer() +
                                  __parlance_this_unit.tallies);
  __tallies[__index].address = __address;
  __tallies[__index].count = __count;
  return 0;
}

__parlance_inline int __parlance_machine_request(unsigned __slot, unsigned __kind,
                                                 unsigned long __value, unsigned long __weight) {
  if (__weight && __parlance_machine_is_open(__slot))
    __parlance_this_unit.request((unsigned long)&__parlance_slots[__slot] + __kind, __value,
                                 __weight);
  return 0;
}

__parlance_inline int __parlance_machine_pending(int __change) {
  if (__parlance_this_unit.thread)
    __parlance_machine_thread()->pending = __parlance_machine_thread()->pending + __change;
  return 0;
}

__parlance_inline unsigned long __parlance_machine_depth(void) {
  unsigned __depth = __parlance_machine_thread()->depth;
  return __depth < __parlance_max_depth ? __depth : __parlance_max_depth - 1;
}

__parlance_inline int __parlance_machine_leave(unsigned long __frame) {
  if (__frame)
    __parlance_machine_thread()->depth = (unsigned)(__frame >> __parlance_frame_depth_shift) -
                                         !!(__frame & __parlance_frame_has_callers);
  return 0;
}

/* The frame's address is as good as the stack pointer: it lies in the same frame. */
__parlance_inline int __parlance_machine_push(unsigned __slot, unsigned long __frame,
                                              unsigned __callee, unsigned long __return_address) {
  volatile struct __parlance_thread *__owner = __parlance_machine_thread();
  unsigned long __depth = __frame >> __parlance_frame_depth_shift;
  if (!__frame) return 0;
  __owner->origins[__depth].stack_pointer = (unsigned)(unsigned long)__builtin_frame_address(0);
  __owner->origins[__depth].return_address = (unsigned short)__return_address;
  __owner->origins[__depth].callee = (unsigned short)__callee;
  __owner->sentences[__depth] = __parlance_slots[__slot].id;
  __owner->depth = (unsigned)__depth + 1;
  return 0;
}

__parlance_inline int __parlance_machine_forget_callee(unsigned long __depth) {
  __parlance_machine_thread()->origins[__depth].callee = __parlance_callee_unknown;
  return 0;
}
