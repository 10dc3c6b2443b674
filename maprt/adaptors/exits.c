/* Stands in for the calls that end or copy a process without running its handlers. */
#include "maprt/interpose.h"
#include "maprt/process.h"

#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
  __typeof__(execve) *execve;
  __typeof__(execvpe) *execvpe;
  __typeof__(fexecve) *fexecve;
  __typeof__(_exit) *exit;
} next;

/* The child of a vfork, or a signal handler, must not be the one to look these up. */
__attribute__((constructor)) static void find_next(void) {
  next.execve = NEXT(execve);
  next.execvpe = NEXT(execvpe);
  next.fexecve = NEXT(fexecve);
  next.exit = NEXT(_exit);
}

static void end_process(void) {
  if (!next.exit) find_next();
  process_end();
}

static int failed(int result) {
  process_resume();
  return result;
}

EXPORTED void _exit(int status) {
  end_process();
  next.exit(status);
  __builtin_unreachable();
}

EXPORTED void _Exit(int status) { _exit(status); }

#if __GLIBC_PREREQ(2, 34)
EXPORTED pid_t _Fork(void) {
  bool was_recording = recording;
  process_before_fork();
  pid_t child = NEXT(_Fork)();
  if (child != 0)
    process_after_fork_in_parent();
  else if (was_recording)
    process_after_fork_in_child();
  return child;
}
#endif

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

/* A child with memory of its own is a fork, and must not write to its parent's segment. */
EXPORTED int clone(int (*routine)(void *), void *stack, int flags, void *argument, ...) {
  va_list rest;
  va_start(rest, argument);
  void *parent_tid = va_arg(rest, void *), *tls = va_arg(rest, void *);
  void *child_tid = va_arg(rest, void *);
  va_end(rest);
  /* With CLONE_VFORK, the parent would hold the tables' lock for the child's whole life. */
  if (!recording || !routine || flags & (CLONE_VM | CLONE_SETTLS | CLONE_VFORK))
    return NEXT(clone)(routine, stack, flags, argument, parent_tid, tls, child_tid);
  struct cloning cloning = {routine, argument};
  process_before_fork();
  int child = NEXT(clone)(run_clone, stack, flags, &cloning, parent_tid, tls, child_tid);
  process_after_fork_in_parent();
  return child;
}

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[]) {
  end_process();
  return failed(next.execve(path, arguments, environment));
}

EXPORTED int execvpe(const char *file, char *const arguments[], char *const environment[]) {
  end_process();
  return failed(next.execvpe(file, arguments, environment));
}

EXPORTED int fexecve(int descriptor, char *const arguments[], char *const environment[]) {
  end_process();
  return failed(next.fexecve(descriptor, arguments, environment));
}

EXPORTED int execv(const char *path, char *const arguments[]) {
  end_process();
  return failed(next.execve(path, arguments, environ));
}

EXPORTED int execvp(const char *file, char *const arguments[]) {
  end_process();
  return failed(next.execvpe(file, arguments, environ));
}

static size_t count_arguments(const char *first, va_list rest) {
  size_t count = 0;
  va_list copy;
  va_copy(copy, rest);
  for (const char *word = first; word; word = va_arg(copy, const char *)) count++;
  va_end(copy);
  return count;
}

enum list_form { LIST_PLAIN, LIST_SEARCHING, LIST_WITH_ENVIRONMENT };

static int exec_list(enum list_form form, const char *path, const char *first, va_list rest) {
  size_t count = count_arguments(first, rest);
  char *arguments[count + 1];
  arguments[0] = (char *)first;
  for (size_t i = 1; i <= count; i++) arguments[i] = va_arg(rest, char *);
  char **environment = form == LIST_WITH_ENVIRONMENT ? va_arg(rest, char **) : environ;
  end_process();
  return failed(
      (form == LIST_SEARCHING ? next.execvpe : next.execve)(path, arguments, environment));
}

#define EXEC_LIST(name, form)                                                                      \
  EXPORTED int name(const char *path, const char *first, ...) {                                    \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(form, path, first, rest);                                               \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

EXEC_LIST(execl, LIST_PLAIN)
EXEC_LIST(execlp, LIST_SEARCHING)
EXEC_LIST(execle, LIST_WITH_ENVIRONMENT)
