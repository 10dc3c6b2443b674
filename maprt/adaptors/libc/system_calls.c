/* Stands in for `syscall`, through which C++ waits on futexes, and a program may fork or end; and
 * for `prctl`. Either can put the process in a sandbox. */
#include "maprt/adaptors/libc/sandbox.h"
#include "maprt/arch/peek.h"
#include "maprt/binding/interpose.h"
#include "maprt/events/locks.h"
#include "maprt/os/images.h"
#include "maprt/process/process.h"

#include <linux/futex.h>
#include <linux/sched.h>

/* OpenMP's waits have their own adaptors. */
static bool futex_wait_begin(long word, long operation, const void *caller) {
  if (images_role_of((uintptr_t)caller) == IMAGE_SYSTEM) return false;
  switch (operation & FUTEX_CMD_MASK) {
  case FUTEX_WAIT:
  case FUTEX_WAIT_BITSET: return lock_wait_begin((uintptr_t)word, AWAITING_SIGNAL);
  case FUTEX_WAKE:
  case FUTEX_WAKE_BITSET: lock_signalling((uintptr_t)word); return false;
  default: return false;
  }
}

/* A child with a stack of its own does not return to the stand-in. */
static bool is_fork(long number, long first, long second) {
  struct clone_args arguments;
  if (number == SYS_clone) return process_is_forked_by((uint64_t)first) && !second;
  if (number == SYS_clone3)
    return second >= CLONE_ARGS_SIZE_VER0 &&
           peek_memory(&arguments, (uintptr_t)first, CLONE_ARGS_SIZE_VER0) &&
           process_is_forked_by(arguments.flags) && !arguments.stack;
  return is_system_call_fork(number);
}

STAND_IN(long, syscall, (long number, long a, long b, long c, long d, long e, long f)) {
  if (number == SYS_futex && futex_wait_begin(a, b, CALLER)) {
    long result = REAL(syscall)(number, a, b, c, d, e, f);
    lock_wait_end((uintptr_t)a, result == 0);
    return result;
  }
  if (recording && is_fork(number, a, b)) {
    process_before_fork();
    return process_after_fork(REAL(syscall)(number, a, b, c, d, e, f));
  }
  if (number == SYS_exit_group) process_end();
  if (number == SYS_seccomp || number == SYS_prctl) sandbox_notice(number, a, b, c);
  return REAL(syscall)(number, a, b, c, d, e, f);
}

STAND_IN(int, prctl, (int option, long a, long b, long c, long d)) {
  sandbox_notice(SYS_prctl, option, a, b);
  return REAL(prctl)(option, a, b, c, d);
}
