/* The machine operations under the probes, for x86-64.
 *
 * Each is one asm statement that names no memory of the program and clobbers no register, so the
 * compiler keeps values in registers across it, and a leaf function stays a leaf. Marked
 * `inline`, it counts as one instruction when the compiler weighs a function for inlining. */
#include "instrumenter/prelude/arch/unit.h"

/* The request is out of line, in a subsection: a section of its own would keep dead functions
 * linked. It steps over the red zone. */
__parlance_inline int __parlance_machine_touch(unsigned __slot, unsigned long __address) {
  long __scratch;
  __asm__ __volatile__ __inline__(
      "movslq %1,%0; testq %0,%0; jz 1f; decq %%fs:(%0); jle 2f; 1:\n"
      ".subsection 1; 2: leaq %1,%0; leaq -128(%%rsp),%%rsp; pushq %2; pushq %0;"
      "call *%3; leaq 144(%%rsp),%%rsp; jmp 1b; .previous"
      : "=&r"(__scratch)
      : "m"(__parlance_slots[__slot].offset), "re"(__address),
        "m"(__parlance_this_unit.preserving_request)
      : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_due(unsigned __slot, unsigned long __work) {
  long __scratch;
  unsigned char __due;
  __asm__ __volatile__ __inline__("movslq %2,%0; testq %0,%0; jz 1f; subq %3,%%fs:(%0); 1:"
                                  : "=&r"(__scratch), "=@ccl"(__due)
                                  : "m"(__parlance_slots[__slot].offset), "re"(__work));
  return __due;
}

__parlance_inline int __parlance_machine_put(unsigned __index, unsigned long __address,
                                             unsigned long __count) {
  long __offset = __index * 16L;
  __asm__ __volatile__ __inline__("addq %3,%0; movq %1,%%fs:%c4(%0); movq %2,%%fs:%c4+8(%0)"
                                  : "+&r"(__offset)
                                  : "re"(__address), "re"(__count),
                                    "m"(__parlance_this_unit.thread),
                                    "i"(__builtin_offsetof(struct __parlance_thread, tallies))
                                  : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_request(unsigned __slot, unsigned __kind,
                                                 unsigned long __value) {
  __asm__ __volatile__ __inline__(
      "leaq -128(%%rsp),%%rsp; pushq %1; pushq %0; call *%2; leaq 144(%%rsp),%%rsp"
      :
      : "r"((unsigned long)&__parlance_slots[__slot] + __kind), "re"(__value),
        "m"(__parlance_this_unit.preserving_request)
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
  __asm__ __volatile__ __inline__("movq %1,%0; testq %0,%0; jz 1f; movl %%fs:(%0),%k0;"
                                  "cmpl %2,%k0; adcl $-1,%k0; 1:"
                                  : "=&r"(__depth)
                                  : "m"(__parlance_this_unit.thread), "i"(__parlance_max_depth)
                                  : "cc");
  return __depth;
}

__parlance_inline int __parlance_machine_set_depth(unsigned long __depth) {
  long __offset;
  __asm__ __volatile__ __inline__("movq %1,%0; testq %0,%0; jz 1f; movl %k2,%%fs:(%0); 1:"
                                  : "=&r"(__offset)
                                  : "m"(__parlance_this_unit.thread), "r"(__depth)
                                  : "cc");
  return 0;
}

__parlance_inline int __parlance_machine_push(unsigned __slot, unsigned long __depth) {
  long __offset, __scratch;
  __asm__ __volatile__ __inline__(
      "movl %2,%k1; testl %k1,%k1; jz 1f; movq %3,%0;"
      "movl %k1,%%fs:%c5(%0,%4,4); leal 1(%4),%k1; movl %k1,%%fs:(%0); 1:"
      : "=&r"(__offset), "=&r"(__scratch)
      : "m"(__parlance_slots[__slot].id), "m"(__parlance_this_unit.thread), "r"(__depth),
        "i"(__builtin_offsetof(struct __parlance_thread, sentences))
      : "cc");
  return 0;
}

/* Read afresh each time, since a coroutine may come back on another thread. */
__parlance_inline volatile struct __parlance_thread *__parlance_machine_thread(void) {
  char *__pointer;
  __asm__ __volatile__ __inline__("movq %%fs:0,%0" : "=r"(__pointer));
  return (struct __parlance_thread *)(__pointer + __parlance_this_unit.thread);
}
