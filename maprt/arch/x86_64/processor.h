/* The inline half of arch/processor.h, for x86-64. */
#ifndef PARLANCE_MAPRT_ARCH_X86_64_PROCESSOR_H
#define PARLANCE_MAPRT_ARCH_X86_64_PROCESSOR_H

enum { SYSTEM_PAGE = 4096, CACHE_LINE = 64, RED_ZONE = 128 };
enum { DWARF_FRAME_POINTER = 6, DWARF_STACK_POINTER = 7, DWARF_RETURN_ADDRESS = 16 };
enum { RETURN_ADDRESS_OFFSET = -8, FREE_SPINLOCK = 1, RESUME_FLAG = 1 << 16 };

#define RELOCATION_OF_CALL R_X86_64_JUMP_SLOT
#define RELOCATION_OF_GLOBAL R_X86_64_GLOB_DAT
#define RELOCATION_OF_WORD R_X86_64_64
#define LOADER_NAME "/ld-linux-x86-64.so.2"
#define OLDEST_GLIBC_VERSION "GLIBC_2.2.5"
#define SECCOMP_ARCHITECTURE AUDIT_ARCH_X86_64
#define OLDER_SYSTEM_CALLS SYS_access, SYS_open, SYS_readlink, SYS_stat,

/* A structure of this size is passed on the stack, which is where a probe has left it. */
struct pushed {
  volatile unsigned long request, value, weight;
};

#define PRESERVING HIDDEN __attribute__((no_caller_saved_registers, used, aligned(CACHE_LINE)))
#define CALL_PRESERVING(function, a, b, c)                                                         \
  __asm__ volatile("call " #function : : "D"(a), "S"(b), "d"(c) : "cc", "memory")
#define CALL_PRESERVING_WITH_SUM(function, a, b, c)                                                \
  __asm__ volatile("addq %2,%1; call " #function "; subq %2,%1"                                    \
                   :                                                                               \
                   : "D"(a), "S"(b), "d"(c)                                                        \
                   : "cc", "memory")
#define CALL_PUSHING(entry, a, b, c, d)                                                            \
  __asm__ volatile("pushq %3; pushq %2; pushq %1; pushq %0; call " #entry                          \
                   :                                                                               \
                   : "r"(a), "r"(b), "r"(c), "re"(d)                                               \
                   : "cc", "memory")

static FAST_PATH struct frame frame_here(void) {
  struct frame frame;
  __asm__ volatile("mov %%rbp, %2\n\tmov %%rsp, %1\n\tlea 0(%%rip), %0"
                   : "=a"(frame.instruction), "=c"(frame.stack_pointer), "=d"(frame.frame_pointer));
  return frame;
}

static FAST_PATH struct frame frame_of(const ucontext_t *machine) {
  const greg_t *saved = machine->uc_mcontext.gregs;
  return (struct frame){saved[REG_RIP], saved[REG_RSP], saved[REG_RBP]};
}

static FAST_PATH bool is_resuming(const ucontext_t *machine) {
  return machine->uc_mcontext.gregs[REG_EFL] & RESUME_FLAG;
}

/* The instruction leaves its return address in that register. */
static FAST_PATH bool is_in_system_call(const ucontext_t *machine) {
  return machine->uc_mcontext.gregs[REG_RCX] == machine->uc_mcontext.gregs[REG_RIP];
}

/* An indirect call has up to five bytes after those two that say what it is. */
static inline bool ends_in_call(uintptr_t begin, uintptr_t end) {
  enum { DIRECT = 0xe8, DIRECT_SIZE = 5, LONGEST = 7 };
  enum { INDIRECT = 0xff, OPERATION_MASK = 0x38, INDIRECT_CALL = 0x10 };
  for (unsigned size = 2; size <= LONGEST && size <= end - begin; size++) {
    const uint8_t *start = (const uint8_t *)end - size;
    if ((size == DIRECT_SIZE && *start == DIRECT) ||
        (*start == INDIRECT && (start[1] & OPERATION_MASK) == INDIRECT_CALL))
      return true;
  }
  return false;
}

/* The probe has moved the stack pointer behind its function's back. */
static FAST_PATH void stop_unwinders(void) {
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
  __asm__ volatile(".cfi_undefined rip");
#endif
}

static FAST_PATH uint64_t processor_ticks(void) { return __builtin_ia32_rdtsc(); }

/* In a program the work around a check hides its latency, so these four do not wait for each other.
 */
static inline void run_checks(int count) {
  static const int offset = sizeof(long);
  long countdowns[5] = {0}, scratch;
  for (int i = 0; i < count / 4; i++)
    __asm__ volatile(".irp at,0,8,16,24\n movslq %1,%0; testq %0,%0; jz 1f;"
                     "decq \\at(%2,%0); jz 1f; 1:\n.endr"
                     : "=&r"(scratch)
                     : "m"(offset), "r"(countdowns)
                     : "cc", "memory");
}

static inline long system_call6(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

static inline long system_read_link(const char *path, char *target, size_t size) {
  return system_call(SYS_readlink, (long)path, (long)target, (long)size, 0);
}

static inline bool is_system_call_fork(long number) { return number == SYS_fork; }

#endif
