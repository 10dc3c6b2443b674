/* The machine operations under the probes, in plain C, for any 64-bit ELF target. A processor's
 * `machine.h` defines the same functions, and pass/arch/processors.cpp chooses between them. */
#include "instrumenter/prelude/arch/unit.h"

__parlance_inline volatile struct __parlance_thread *__parlance_machine_thread(void) {
  return (struct __parlance_thread *)((char *)__builtin_thread_pointer() +
                                      __parlance_this_unit.thread);
}

__parlance_inline int __parlance_machine_due(unsigned __slot, unsigned long __work) {
  long __offset = *(volatile int *)&__parlance_slots[__slot].offset;
  volatile long *__countdown;
  if (!__offset) return 0;
  __countdown = (volatile long *)((char *)__builtin_thread_pointer() + __offset);
  *__countdown = *__countdown - (long)__work;
  return *__countdown <= 0;
}

__parlance_inline int __parlance_machine_put(unsigned __index, unsigned long __address,
                                             unsigned long __count) {
  __parlance_machine_thread()->tallies[__index].address = __address;
  __parlance_machine_thread()->tallies[__index].count = __count;
  return 0;
}

__parlance_inline int __parlance_machine_request(unsigned __slot, unsigned __kind,
                                                 unsigned long __value) {
  __parlance_this_unit.request((unsigned long)&__parlance_slots[__slot] + __kind, __value);
  return 0;
}

__parlance_inline int __parlance_machine_touch(unsigned __slot, unsigned long __address) {
  if (__builtin_expect(__parlance_machine_due(__slot, 1), 0))
    __parlance_machine_request(__slot, __parlance_request_touch, __address);
  return 0;
}

__parlance_inline int __parlance_machine_pending(int __change) {
  if (__parlance_this_unit.thread)
    __parlance_machine_thread()->pending = __parlance_machine_thread()->pending + __change;
  return 0;
}

__parlance_inline unsigned long __parlance_machine_depth(void) {
  unsigned __depth = __parlance_this_unit.thread ? __parlance_machine_thread()->depth : 0;
  return __depth < __parlance_max_depth ? __depth : __parlance_max_depth - 1;
}

__parlance_inline int __parlance_machine_set_depth(unsigned long __depth) {
  if (__parlance_this_unit.thread) __parlance_machine_thread()->depth = (unsigned)__depth;
  return 0;
}

__parlance_inline int __parlance_machine_push(unsigned __slot, unsigned long __depth) {
  if (!__parlance_slots[__slot].id) return 0;
  __parlance_machine_thread()->sentences[__depth] = __parlance_slots[__slot].id;
  __parlance_machine_thread()->depth = (unsigned)__depth + 1;
  return 0;
}
