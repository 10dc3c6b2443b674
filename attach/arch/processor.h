/* What the attacher needs of a processor. A subfolder implements it. */
#ifndef PARLANCE_ATTACH_ARCH_PROCESSOR_H
#define PARLANCE_ATTACH_ARCH_PROCESSOR_H

#include <stdint.h>
#include <ucontext.h>

#ifdef __x86_64__
/* From the thread pointer. glibc keeps these bytes only so that its structure keeps its size. */
enum { SPARE_BYTES_OFFSET = 0x80, SPARE_BYTES = 0x240, THREAD_ID_OFFSET = 0x2d0 };
#endif

/* Those that a signal saves, by DWARF's numbers. Returns a bit for each. */
uint64_t registers_of_machine(const ucontext_t *machine, uint64_t *registers);
/* The first is number zero. The kernel leaves them as they were. */
uint64_t system_call_argument(const ucontext_t *machine, int number);
/* Where a thread is that sleeps in a system call with these first two arguments. */
ucontext_t machine_in_system_call(uint64_t instruction, uint64_t stack_pointer,
                                  const uint64_t *arguments);

#endif
