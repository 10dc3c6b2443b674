/* Stands in for the calls that wait for time to pass, or for something outside the process. */
#include "maprt/binding/interpose.h"
#include "maprt/events/calls.h"
#include "maprt/process/environment.h"

#define SLEEP_IF(may_block, name, parameters, arguments)                                           \
  STAND_IN(int, name, parameters) {                                                                \
    struct call call;                                                                              \
    if (!(may_block) || !call_begin(&call)) return REAL(name) arguments;                           \
    int result = REAL(name) arguments;                                                             \
    call_end_sleep(&call);                                                                         \
    return result;                                                                                 \
  }
#define SLEEP(name, parameters, arguments) SLEEP_IF(true, name, parameters, arguments)

SLEEP(sleep, (unsigned time), (time))
SLEEP(usleep, (unsigned time), (time))
SLEEP(nanosleep, (const void *time, void *left), (time, left))
SLEEP(thrd_sleep, (const void *time, void *left), (time, left))
SLEEP(clock_nanosleep, (int clock, int flags, const void *time, void *left),
      (clock, flags, time, left))
SLEEP(pause, (void), ())
SLEEP(sigwait, (const void *set, int *number), (set, number))
SLEEP(sigsuspend, (const void *set), (set))
SLEEP(sigwaitinfo, (const void *set, void *report), (set, report))
SLEEP(sigtimedwait, (const void *set, void *report, const void *limit), (set, report, limit))
SLEEP_IF(limit, poll, (void *set, size_t count, int limit), (set, count, limit))
SLEEP_IF(limit, __poll_chk, (void *set, size_t count, int limit, size_t room),
         (set, count, limit, room))
SLEEP(ppoll, (void *set, size_t count, const void *limit, const void *mask),
      (set, count, limit, mask))
SLEEP(__ppoll_chk, (void *set, size_t count, const void *limit, const void *mask, size_t room),
      (set, count, limit, mask, room))
SLEEP(select, (int count, void *in, void *out, void *odd, void *limit),
      (count, in, out, odd, limit))
SLEEP(pselect, (int count, void *in, void *out, void *odd, const void *limit, const void *mask),
      (count, in, out, odd, limit, mask))
SLEEP_IF(limit, epoll_wait, (int set, void *events, int count, int limit),
         (set, events, count, limit))
SLEEP_IF(limit, epoll_pwait, (int set, void *events, int count, int limit, const void *mask),
         (set, events, count, limit, mask))
SLEEP(epoll_pwait2, (int set, void *events, int count, const void *limit, const void *mask),
      (set, events, count, limit, mask))
SLEEP(aio_suspend, (const void *requests, int count, const void *limit), (requests, count, limit))
SLEEP(aio_suspend64, (const void *requests, int count, const void *limit), (requests, count, limit))
SLEEP(accept, (int socket, void *address, void *size), (socket, address, size))
SLEEP(accept4, (int socket, void *address, void *size, int flags), (socket, address, size, flags))
SLEEP(wait, (int *status), (status))
SLEEP(waitpid, (int child, int *status, int options), (child, status, options))
SLEEP(wait3, (int *status, int options, void *usage), (status, options, usage))
SLEEP(wait4, (int child, int *status, int options, void *usage), (child, status, options, usage))
SLEEP(waitid, (int kind, unsigned child, void *report, int options), (kind, child, report, options))

STAND_IN(int, system, (const char *command)) {
  struct call call;
  bool is_measured = call_begin(&call);
  int result = WITH_SHELLS_ENVIRONMENT(REAL(system)(command));
  if (is_measured) call_end_sleep(&call);
  return result;
}
