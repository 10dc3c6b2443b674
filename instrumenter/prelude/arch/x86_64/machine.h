/* The machine operations under the probes, for x86-64.
 *
 * Each is one asm statement that names no memory of the program and clobbers no register, so the
 * compiler keeps values in registers across it, and a leaf function stays a leaf. Marked
 * `inline`, it counts as one instruction when the compiler weighs a function for inlining. */
#include "instrumenter/prelude/arch/unit.h"

__parlance_inline int __parlance_machine_due(unsigned __check) {
  long __offset;
  unsigned char __due;
  __asm__ __volatile__ __inline__("movslq %2,%0; testq %0,%0; jz 1f; decq %%fs:(%0); 1:"
                                  : "=&r"(__offset), "=@ccl"(__due)
                                  : "m"(__parlance_checks[__check].offset));
  return __due;
}

/* This and a request step over the red zone. */
__parlance_inline unsigned long __parlance_machine_ask(unsigned long __check,
                                                       unsigned long __value) {
  __asm__ __volatile__ __inline__("leaq -128(%%rsp),%%rsp; pushq %1; pushq %0; call *%2;"
                                  "movq 8(%%rsp),%0; leaq 144(%%rsp),%%rsp"
                                  : "+r"(__check)
                                  : "re"(__value), "m"(__parlance_this_unit.preserving_check)
                                  : "cc");
  return __check;
}

__parlance_inline int __parlance_machine_is_open(unsigned __slot) {
  unsigned char __open;
  __asm__ __volatile__ __inline__("cmpl $0,%1"
                                  : "=@ccnz"(__open)
                                  : "m"(__parlance_slots[__slot].state));
  return __open;
}

__parlance_inline int __parlance_machine_put(unsigned __index, unsigned long __address,
                                             unsigned long __count) {
  long __offset = __index * 16L;
  __asm__ __volatile__ __inline__("addq %3,%0; movq %1,%%fs:(%0); movq %2,%%fs:8(%0)"
                                  : "+&r"(__offset)
                                  : "re"(__address), "re"(__count),
                                    "m"(__parlance_this_unit.tallies)
                                  : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_request(unsigned __slot, unsigned __kind,
                                                 unsigned long __value, unsigned long __weight) {
  unsigned long __request;
  __asm__ __volatile__ __inline__(
      "testq %4,%4; jz 1f; leaq %1,%0; cmpl $0,(%0); jz 1f; addq %2,%0; leaq -128(%%rsp),%%rsp;"
      "pushq %4; pushq %3; pushq %0; call *%5; leaq 152(%%rsp),%%rsp; 1:"
      : "=&r"(__request)
      : "m"(__parlance_slots[__slot].state), "re"((unsigned long)__kind), "re"(__value),
        "r"(__weight), "m"(__parlance_this_unit.preserving_request)
      : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_pending(int __change) {
  long __offset;
  __asm__ __volatile__ __inline__("movq %1,%0; testq %0,%0; jz 1f; addl %2,%%fs:%c3(%0); 1:"
                                  : "=&r"(__offset)
                                  : "m"(__parlance_this_unit.thread), "ri"(__change),
                                    "i"(__builtin_offsetof(struct __parlance_thread, pending))
                                  : "cc");
  return 0;
}

/* `cmp` and `adc` take one off a depth that has reached the limit, so that the last entry is
 * reused. */
__parlance_inline unsigned long __parlance_machine_depth(void) {
  unsigned long __depth;
  __asm__ __volatile__ __inline__("movq %1,%0; movl %%fs:(%0),%k0; cmpl %2,%k0; adcl $-1,%k0"
                                  : "=&r"(__depth)
                                  : "m"(__parlance_this_unit.thread), "i"(__parlance_max_depth)
                                  : "cc");
  return __depth;
}

/* This and the next do nothing for a frame of zero. A test in C would give the compiler many more
 * blocks to work through. */
__parlance_inline int __parlance_machine_leave(unsigned long __frame) {
  long __offset;
  __asm__ __volatile__ __inline__(
      "testl %k0,%k0; jz 1f; movq %2,%1; shrl %3,%k0; sbbl $0,%k0; movl %k0,%%fs:(%1); 1:"
      : "+r"(__frame), "=&r"(__offset)
      : "m"(__parlance_this_unit.thread), "i"(__parlance_frame_depth_shift)
      : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_push(unsigned __slot, unsigned long __frame,
                                              unsigned __callee, unsigned long __return_address) {
  long __offset;
  __asm__ __volatile__ __inline__(
      "testl %k0,%k0; jz 1f; shrl %8,%k0; movq %4,%1; movl %%esp,%%fs:%c6(%1,%0,8);"
      "movw %w2,%%fs:%c6+4(%1,%0,8); movw %w5,%%fs:%c6+6(%1,%0,8); movl %3,%k2;"
      "movl %k2,%%fs:%c7(%1,%0,4); incl %k0; movl %k0,%%fs:(%1); 1:"
      : "+&r"(__frame), "=&r"(__offset), "+&r"(__return_address)
      : "m"(__parlance_slots[__slot].id), "m"(__parlance_this_unit.thread), "r"(__callee),
        "i"(__builtin_offsetof(struct __parlance_thread, origins)),
        "i"(__builtin_offsetof(struct __parlance_thread, sentences)),
        "i"(__parlance_frame_depth_shift)
      : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_forget_callee(unsigned long __depth) {
  long __offset;
  __asm__ __volatile__ __inline__("movq %1,%0; movw $0,%%fs:%c3+6(%0,%2,8)"
                                  : "=&r"(__offset)
                                  : "m"(__parlance_this_unit.thread), "r"(__depth),
                                    "i"(__builtin_offsetof(struct __parlance_thread, origins)));
  return 0;
}

/* Read afresh each time, since a coroutine may come back on another thread. */
__parlance_inline volatile struct __parlance_thread *__parlance_machine_thread(void) {
  char *__pointer;
  __asm__ __volatile__ __inline__("movq %%fs:0,%0" : "=r"(__pointer));
  return (struct __parlance_thread *)(__pointer + __parlance_this_unit.thread);
}
