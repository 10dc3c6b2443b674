/* Stands in for the calls that create threads, to start each with its creator's sentences. */
#include "maprt/interpose.h"
#include "maprt/process.h"

#include <pthread.h>
#include <threads.h>

/* Thread-local storage comes out of the stack, and a request needs a little too. */
enum { STACK_ALLOWANCE = (sizeof(struct local) / SYSTEM_PAGE + 2) * SYSTEM_PAGE };

static void *run_posix_thread(void *state) {
  struct launch launch = ((struct thread *)state)->launch;
  process_begin_thread(state);
  return launch.routine(launch.argument);
}

static int run_c11_thread(void *state) {
  struct launch launch = ((struct thread *)state)->launch;
  process_begin_thread(state);
  return launch.c11_routine(launch.argument);
}

static size_t default_stack_size(void) {
  pthread_attr_t attributes;
  size_t size = 0;
  if (pthread_attr_init(&attributes)) return 0;
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

/* Returns the size of the stack. One that the program provides has to do as it is. */
static size_t enlarge_stack(pthread_attr_t *attributes) {
  void *begin = NULL;
  size_t size = 0;
  pthread_attr_getstack(attributes, &begin, &size);
  if (size == 0) return default_stack_size();
  bool is_provided = (uintptr_t)begin + size != 0;
  if (is_provided || pthread_attr_setstacksize(attributes, size + STACK_ALLOWANCE)) return size;
  return size + STACK_ALLOWANCE;
}

EXPORTED int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument) {
  /* The copy shares what the original points to, and so is not destroyed. */
  pthread_attr_t copy;
  if (attributes) {
    copy = *attributes;
    attributes = &copy;
  }
  size_t stack_size = attributes ? enlarge_stack(&copy) : default_stack_size();
  struct thread *thread = process_prepare_thread(
      (struct launch){.routine = routine, .argument = argument, .stack_size = stack_size});
  int error = NEXT(pthread_create)(handle, attributes, thread ? run_posix_thread : routine,
                                   thread ? thread : argument);
  if (error && thread) process_abandon_thread(thread);
  return error;
}

EXPORTED int thrd_create(thrd_t *handle, thrd_start_t routine, void *argument) {
  struct thread *thread = process_prepare_thread((struct launch){
      .c11_routine = routine, .argument = argument, .stack_size = default_stack_size()});
  int result =
      NEXT(thrd_create)(handle, thread ? run_c11_thread : routine, thread ? thread : argument);
  if (result != thrd_success && thread) process_abandon_thread(thread);
  return result;
}
