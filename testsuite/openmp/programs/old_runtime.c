/* Tells its tool of one region as libomp before 19 does, whose barriers are all of one kind. The
 * worker waits a little at a loop's end, fails to get a lock, and idles long after the region. */
#include <omp-tools.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { IMPLICIT_BARRIER = 2 };

static ompt_callback_t callbacks[64];
static ompt_data_t parallel;
static _Thread_local ompt_data_t task;
static _Thread_local ompt_frame_t frame;
static _Atomic int has_closed;

#define TELL(event, type, ...) ((type)callbacks[ompt_callback_##event])(__VA_ARGS__)

__attribute__((weak)) ompt_start_tool_result_t *ompt_start_tool(unsigned version,
                                                                const char *name) {
  return NULL;
}

int omp_get_thread_num(void) { return 0; }

int omp_test_lock(void *lock) {
  TELL(mutex_acquire, ompt_callback_mutex_acquire_t, ompt_mutex_lock, 0, 0, 1, NULL);
  return 0;
}

static int set_callback(ompt_callbacks_t event, ompt_callback_t callback) {
  callbacks[event] = callback;
  return ompt_set_always;
}

static int get_task_info(int level, int *flags, ompt_data_t **data, ompt_frame_t **found) {
  *found = &frame;
  return 2;
}

static ompt_interface_fn_t lookup(const char *name) {
  return strcmp(name, "ompt_set_callback") ? (ompt_interface_fn_t)get_task_info
                                           : (ompt_interface_fn_t)set_callback;
}

static void barrier(ompt_scope_endpoint_t endpoint) {
  TELL(sync_region_wait, ompt_callback_sync_region_t, IMPLICIT_BARRIER, endpoint, &parallel, &task,
       NULL);
}

static void *work(void *body) {
  TELL(implicit_task, ompt_callback_implicit_task_t, ompt_scope_begin, &parallel, &task, 2, 1,
       ompt_task_implicit);
  frame.exit_frame.ptr = &body;
  barrier(ompt_scope_begin);
  syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 20000000}, NULL);
  barrier(ompt_scope_end);
  ((void (*)(void))body)();
  frame.exit_frame.ptr = NULL;
  barrier(ompt_scope_begin);
  has_closed = 1;
  for (;;) syscall(SYS_pause);
}

void __kmpc_fork_call(void (*body)(void)) {
  ompt_start_tool_result_t *tool = ompt_start_tool(201611, "old");
  tool->initialize(lookup, 0, &tool->tool_data);
  TELL(parallel_begin, ompt_callback_parallel_begin_t, &task, NULL, &parallel, 2, 0, NULL);
  pthread_create(&(pthread_t){0}, NULL, work, (void *)body);
  while (!has_closed) syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 100000}, NULL);
  TELL(parallel_end, ompt_callback_parallel_end_t, &parallel, &task, 0, NULL);
}
