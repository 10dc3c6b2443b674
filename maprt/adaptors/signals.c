/* Keeps the sampler's signal handled and unblocked when the program resets or blocks them all. */
#include "maprt/interpose.h"
#include "maprt/sampler.h"

#include <pthread.h>

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (!sampler_owns(number)) return NEXT(sigaction)(number, action, old);
  sampler_share_signal(action, old);
  return 0;
}

static sighandler_t share_handler(sighandler_t handler) {
  struct sigaction old;
  sampler_share_signal(&(struct sigaction){.sa_handler = handler}, &old);
  return old.sa_handler;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) {
  return sampler_owns(number) ? share_handler(handler) : NEXT(signal)(number, handler);
}

/* This is `signal` in strict ISO C. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return sampler_owns(number) ? share_handler(handler) : NEXT(__sysv_signal)(number, handler);
}

static const sigset_t *sparing_sampler(int how, const sigset_t *set, sigset_t *copy) {
  if (!set || how == SIG_UNBLOCK || !sampler_owns(SAMPLER_SIGNAL)) return set;
  *copy = *set;
  sigdelset(copy, SAMPLER_SIGNAL);
  return copy;
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  sigset_t copy;
  return NEXT(sigprocmask)(how, sparing_sampler(how, set, &copy), old);
}

EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
  sigset_t copy;
  return NEXT(pthread_sigmask)(how, sparing_sampler(how, set, &copy), old);
}
