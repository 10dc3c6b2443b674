/* What the runtime's C needs of a processor. Each has a folder here, in which `processor.h` defines
 * the inline functions below, and these constants and macros:
 *
 * SYSTEM_PAGE, CACHE_LINE, RED_ZONE: sizes in bytes.
 * DWARF_FRAME_POINTER, DWARF_STACK_POINTER, DWARF_RETURN_ADDRESS: numbers in unwind tables.
 * RETURN_ADDRESS_OFFSET: from the caller's stack pointer.
 * RELOCATION_OF_CALL, RELOCATION_OF_GLOBAL, RELOCATION_OF_WORD: those that bind a function.
 * LOADER_NAME, OLDEST_GLIBC_VERSION, FREE_SPINLOCK: glibc's.
 * SECCOMP_ARCHITECTURE: as a filter sees it.
 * OLDER_SYSTEM_CALLS: those that newer processors lack and the runtime may make, each with a comma.
 *
 * PRESERVING: marks a function that saves every register which it uses.
 * CALL_PRESERVING(function, a, b, c): calls one, while the caller keeps its values in registers.
 * CALL_PRESERVING_WITH_SUM(function, a, b, c): the same, with `a` and `b + c`.
 * CALL_PUSHING(entry, a, b, c, d): calls an entry that `saving_entry` of assembly.inc has made.
 * `struct pushed`: the request, value and weight of a probe, as a function's one parameter. */
#ifndef PARLANCE_MAPRT_ARCH_PROCESSOR_H
#define PARLANCE_MAPRT_ARCH_PROCESSOR_H

#include "maprt/arch/choice.h"
#include "maprt/primitives/compiler.h"

#include <sys/syscall.h>
#include <ucontext.h>

/* Ends a declaration whose symbol has another name. */
#define SYMBOL_NAMED(text) __asm__(text)
/* Keeps the compiler from working out other forms of a value ahead, and holding them in registers.
 */
#define OPAQUE(value) __asm__("" : "+r"(value))
/* Keeps the call that gave this value from being a tail call. */
#define AFTER_CALL(value) __asm__ volatile("" : "+r"(value) : : "memory")
/* Has unwinders call the routine at this function's frame. It is a 32-bit relative address. */
#define SET_PERSONALITY(routine) __asm__(".cfi_personality 0x1b, " #routine)

struct frame {
  uintptr_t instruction, stack_pointer, frame_pointer;
};

static FAST_PATH struct frame frame_here(void);
/* Where a signal interrupted the thread. */
static FAST_PATH struct frame frame_of(const ucontext_t *machine);
/* Whether the interrupted instruction has faulted, and is yet to run again. */
static FAST_PATH bool is_resuming(const ucontext_t *machine);
/* Whether the thread is in a system call, or has only just come back from one. */
static FAST_PATH bool is_in_system_call(const ucontext_t *machine);
/* Whether the last bytes before `end` could be a call. It reads none before `begin`. */
static inline bool ends_in_call(uintptr_t begin, uintptr_t end);
/* For a function that a probe has called. */
static FAST_PATH void stop_unwinders(void);

/* A counter that is much cheaper to read than the clock. */
static FAST_PATH uint64_t processor_ticks(void);
/* The instructions of so many checks, each of which chooses the clean copy. */
static inline void run_checks(int count);

/* These return the result, or the error number negated. */
static inline long system_call6(long number, long a, long b, long c, long d, long e, long f);
static inline long system_read_link(const char *path, char *target, size_t size);
static inline long system_call(long number, long a, long b, long c, long d) {
  return system_call6(number, a, b, c, d, 0, 0);
}
static inline bool is_system_call_fork(long number);

HIDDEN void *call_on_stack(void *argument, void *(*routine)(void *), void *top);
/* What a signal handler returns to. */
HIDDEN void sigaction_return(void);
/* Leaves the handler by way of SIGSTOP, so that a debugger finds none of its frames. */
HIDDEN _Noreturn void signal_stop_and_return(ucontext_t *machine);

#include PROCESSOR_FILE(processor.h)

#endif
