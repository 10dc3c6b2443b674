/* Shares one signal with glibc, by raw system calls since its `sigaction` refuses the number. */
#include "maprt/sampling/timer_signal.h"

#include "maprt/arch/machine_code.h"
#include "maprt/os/system.h"

#include <signal.h>

enum { KERNEL_SA_RESTORER = 0x04000000 };

typedef void signal_handler(int number, siginfo_t *info, void *machine);

struct kernel_action {
  signal_handler *handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

static sample_handler *own_handler;
static signal_handler *glibc_handler;

static void on_signal(int number, siginfo_t *info, void *machine) {
  if (info->si_code == SI_TIMER || info->si_code == POLL_IN) {
    if (own_handler(machine, info->si_code == SI_TIMER)) signal_stop_and_return(machine);
    return;
  }
  signal_handler *handler = LOAD(glibc_handler);
  if (!handler) return;
  /* A cancelled thread does not come back, and runs its clean-up under its own mask. */
  uint64_t mask = ((ucontext_t *)machine)->uc_sigmask.__val[0] | TIMER_SIGNAL_BIT;
  system_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask);
  mcontext_t interrupted = ((ucontext_t *)machine)->uc_mcontext;
  machine_code_step_out_of_probe(machine);
  handler(number, info, machine);
  ((ucontext_t *)machine)->uc_mcontext = interrupted;
}

static bool take_over(void) {
  static const struct kernel_action ours = {
      on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | KERNEL_SA_RESTORER, sigaction_return,
      UINT64_MAX};
  struct kernel_action old = {0};
  system_call(SYS_rt_sigaction, TIMER_SIGNAL, 0, (long)&old, sizeof old.mask);
  if (old.handler == on_signal) return true;
  if ((uintptr_t)old.handler > (uintptr_t)SIG_IGN) STORE(glibc_handler, old.handler);
  return system_call(SYS_rt_sigaction, TIMER_SIGNAL, (long)&ours, 0, sizeof ours.mask) == 0;
}

bool timer_signal_install(sample_handler *handler) {
  own_handler = handler;
  return take_over();
}

void timer_signal_reclaim(void) {
  if (own_handler) take_over();
}
