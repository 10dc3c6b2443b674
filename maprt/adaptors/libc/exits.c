/* Stands in for the calls that end or copy a process without running its handlers. */
#include "maprt/binding/interpose.h"
#include "maprt/process/process.h"

#include <sched.h>
#include <stdarg.h>

#define EXIT(name)                                                                                 \
  STAND_IN(void, name, (int status)) {                                                             \
    process_end();                                                                                 \
    REAL(name)(status);                                                                            \
  }

EXIT(_exit)
EXIT(_Exit)

STAND_IN(pid_t, _Fork, (void)) {
  if (!recording) return REAL(_Fork)();
  process_before_fork();
  return (pid_t)process_after_fork(REAL(_Fork)());
}

struct cloning {
  int (*routine)(void *);
  void *argument;
};

static int run_clone(void *state) {
  const struct cloning *cloning = state;
  process_after_fork_in_child();
  int status = cloning->routine(cloning->argument);
  process_end();
  return status;
}

STAND_IN(int, clone, (int (*routine)(void *), void *stack, int flags, void *argument, ...)) {
  va_list rest;
  va_start(rest, argument);
  void *parent_tid = va_arg(rest, void *), *tls = va_arg(rest, void *);
  void *child_tid = va_arg(rest, void *);
  va_end(rest);
  if (!recording || !routine || !process_is_forked_by((unsigned)flags))
    return REAL(clone)(routine, stack, flags, argument, parent_tid, tls, child_tid);
  struct cloning cloning = {routine, argument};
  process_before_fork();
  int child = REAL(clone)(run_clone, stack, flags, &cloning, parent_tid, tls, child_tid);
  process_after_fork_in_parent();
  return child;
}
