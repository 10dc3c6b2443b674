/* Tries a seccomp filter on the runtime's system calls before the kernel gets it. */
#include "maprt/adaptors/libc/sandbox.h"

#include "maprt/arch/peek.h"
#include "maprt/process/process.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>

/* The perf event is left out, since it is never opened under a filter. */
static const int own_calls[] = {SYS_clock_gettime,  SYS_close,        SYS_faccessat,
                                SYS_fstat,          SYS_fstatfs,      SYS_ftruncate,
                                SYS_getpid,         SYS_getppid,      SYS_getrlimit,
                                SYS_getrusage,      SYS_gettid,       SYS_lseek,
                                SYS_madvise,        SYS_mmap,         SYS_mprotect,
                                SYS_msync,          SYS_munmap,       SYS_nanosleep,
                                SYS_newfstatat,     SYS_openat,       SYS_prctl,
                                SYS_pread64,        SYS_read,         SYS_rt_sigaction,
                                SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sched_getaffinity,
                                SYS_sched_yield,    SYS_sendfile,     SYS_sigaltstack,
                                SYS_timer_create,   SYS_timer_delete, SYS_timer_settime,
                                SYS_uname,          SYS_utimensat,    SYS_write,
                                OLDER_SYSTEM_CALLS};

/* The runtime copes with an error, except from the call that ends a sample. */
static bool is_survivable(uint32_t verdict, int call) {
  uint32_t action = verdict & SECCOMP_RET_ACTION_FULL;
  if (call == SYS_rt_sigreturn && action == SECCOMP_RET_ERRNO) return false;
  return action != SECCOMP_RET_KILL_PROCESS && action != SECCOMP_RET_KILL_THREAD &&
         action != SECCOMP_RET_TRAP;
}

/* With arguments of zero. It knows the instructions that libseccomp emits, and fears any other. */
static bool survives(struct sock_fprog filter, int call) {
  uint32_t value = 0;
  struct sock_filter step;
  for (size_t at = 0;
       at < filter.len && peek_memory(&step, (uintptr_t)(filter.filter + at), sizeof step); at++) {
    switch (step.code) {
    case BPF_LD | BPF_W | BPF_ABS:
      value = step.k == offsetof(struct seccomp_data, arch) ? SECCOMP_ARCHITECTURE : 0;
      if (step.k == offsetof(struct seccomp_data, nr)) value = (uint32_t)call;
      break;
    case BPF_ALU | BPF_AND: value &= step.k; break;
    case BPF_JMP | BPF_JA: at += step.k; break;
    case BPF_JMP | BPF_JEQ: at += value == step.k ? step.jt : step.jf; break;
    case BPF_JMP | BPF_JGT: at += value > step.k ? step.jt : step.jf; break;
    case BPF_JMP | BPF_JGE: at += value >= step.k ? step.jt : step.jf; break;
    case BPF_JMP | BPF_JSET: at += value & step.k ? step.jt : step.jf; break;
    case BPF_RET: return is_survivable(step.k, call);
    default: return false;
    }
  }
  return true; /* the kernel will refuse the filter */
}

/* Programs pass a null filter to learn whether the kernel has them. */
static bool is_fatal(long address) {
  struct sock_fprog filter;
  if (!peek_memory(&filter, (uintptr_t)address, sizeof filter)) return false;
  for (size_t i = 0; i < sizeof own_calls / sizeof *own_calls; i++)
    if (!survives(filter, own_calls[i])) return true;
  return false;
}

void sandbox_notice(long number, long first, long second, long third) {
  bool is_new_call = number == SYS_seccomp;
  if (!is_new_call && (number != SYS_prctl || (int)first != PR_SET_SECCOMP)) return;
  bool is_strict = is_new_call ? (int)first == SECCOMP_SET_MODE_STRICT && !(int)second
                               : second == SECCOMP_MODE_STRICT;
  bool is_filter =
      is_new_call ? (int)first == SECCOMP_SET_MODE_FILTER : second == SECCOMP_MODE_FILTER;
  if (recording && (is_strict || (is_filter && is_fatal(third)))) process_give_up();
}
