/* `parlance-attacher PID` writes a segment for a process that is running already, until that or its
 * own standard input ends. It prints one line: empty once it is attached, or else why it is not. */
#include "attach/counting/counting.h"
#include "attach/recording/recording.h"
#include "attach/target/memory.h"
#include "attach/tasks/tasks.h"
#include "attach/variables/locating.h"
#include "instrumenter/wrapper/system/proc.h"
#include "maprt/arch/stall.h"
#include "maprt/memory/contexts.h"
#include "maprt/publishing/publish.h"
#include "maprt/sas/sas.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A temporary's size must be read while it is still there. */
enum { ROUND_MILLISECONDS = 12 };

/* What is done every so often, or more seldom if it is slow. */
struct chore {
  uint64_t period, due;
};
enum { REST_PER_CHORE = 200, MILLISECOND = 1000000 };

static _Noreturn void refuse(const char *reason) {
  puts(reason);
  exit(EXIT_FAILURE);
}

static _Noreturn void refuse_memory(int error) {
  int scope = proc_kernel_setting("yama/ptrace_scope");
  if (error == ENOENT || error == ESRCH) refuse("it has ended");
  if (scope)
    refuse(g_strdup_printf("kernel.yama.ptrace_scope is %d, which forbids reading its memory; have "
                           "it set to 0, or start the program with 'parlance run'",
                           scope));
  refuse(g_strdup_printf("its memory cannot be read (%s), as it has changed its user or called "
                         "prctl(PR_SET_DUMPABLE); start it with 'parlance run'",
                         g_strerror(error)));
}

static _Noreturn void refuse_perf(int error) {
  enum { MOST_PARANOID = 2 };
  int level = proc_kernel_setting("perf_event_paranoid");
  if (error == ENOMEM)
    refuse("there is no locked memory for its samples; raise 'ulimit -l', or "
           "kernel.perf_event_mlock_kb");
  if (level > MOST_PARANOID)
    refuse(g_strdup_printf("kernel.perf_event_paranoid is %d, which forbids sampling it; have it "
                           "set to %d or less, or start the program with 'parlance run'",
                           level, MOST_PARANOID));
  refuse(g_strdup_printf("perf_event_open failed (%s), as under a container's seccomp profile; "
                         "allow that call, or start the program with 'parlance run'",
                         g_strerror(error)));
}

/* The launcher has left the rank in the process's environment. */
static bool prepare_segment(const char *folder) {
  gsize size = 0;
  g_autofree char *entries = proc_read(target_pid, "environ", &size);
  g_autofree char *own = g_strconcat(SEGMENT_FOLDER_VARIABLE "=", folder, NULL);
  g_autoptr(GPtrArray) theirs = g_ptr_array_new();
  g_ptr_array_add(theirs, own);
  for (char *entry = entries; entry && entry < entries + size; entry += strlen(entry) + 1)
    g_ptr_array_add(theirs, entry);
  g_ptr_array_add(theirs, NULL);
  char **ours = environ;
  environ = (char **)theirs->pdata;
  bool is_prepared = publish_prepare();
  environ = ours;
  if (!is_prepared || !segment_begin() || !slots_begin() || !sas_begin() || !contexts_begin())
    return false;
  segment->pid = target_pid;
  segment->parent_pid = proc_parent(target_pid);
  segment->flags = SEGMENT_ATTACHED | SEGMENT_MEASURES_STALLS;
  publish_set_rank();
  return true;
}

static void begin(const char *folder, int pid) {
  int error = memory_open(pid);
  if (error) refuse_memory(error);
  if (!prepare_segment(folder)) refuse("there is no room for its measurements");
  perf_rings_allow();
  perf_settings_read();
  stall_prepare();
  binaries_discover(folder);
  if (!binaries->len) refuse("it runs no 64-bit program");
  if (binary_named("libmaprt"))
    refuse("it runs under 'parlance run' already; give its PID to 'parlance top' or 'report'");
  if (binary_named("libmpi")) segment->flags |= SEGMENT_UNKNOWN_MPI;
  locating_prepare();
  struct perf_event_attr trial = perf_event_to_sample(PERF_COUNT_SW_DUMMY, 0);
  perf_ring_close(perf_ring_open((struct ring_request){&trial, pid, SYSTEM_PAGE, 0}, &error));
  if (error) refuse_perf(error);
  counting_begin();
  segment->start_time = segment->last_time = proc_clock();
  if ((error = tasks_discover())) refuse_perf(error);
  publish();
}

static void do_if_due(struct chore *chore, void (*work)(void)) {
  uint64_t start = proc_clock();
  if (start < chore->due) return;
  uint64_t used = system_time(CLOCK_THREAD_CPUTIME_ID);
  work();
  used = system_time(CLOCK_THREAD_CPUTIME_ID) - used;
  chore->due =
      start + MAX(chore->period, MIN(used * REST_PER_CHORE, chore->period * REST_PER_CHORE));
}

static void follow_tasks(void) { tasks_discover(); }
static void follow_binaries(void) { binaries_discover(getenv(SEGMENT_FOLDER_VARIABLE)); }

int main(int argc, char **argv) {
  const char *folder = getenv(SEGMENT_FOLDER_VARIABLE);
  if (argc != 2 || !folder) refuse("this program is for 'parlance attach' to run");
  begin(folder, (int)strtol(argv[1], NULL, 10));
  puts("");
  fflush(stdout);
  const struct binary *program = binaries->pdata[0];
  struct chore sleepers = {25 * MILLISECOND, 0}, threads = {100 * MILLISECOND, 0},
               libraries = {250 * MILLISECOND, 0}, faults = {100 * MILLISECOND, 0};
  struct pollfd lifeline = {.fd = STDIN_FILENO, .events = POLLIN};
  for (bool goes_on = true; goes_on;) {
    goes_on = poll(&lifeline, 1, ROUND_MILLISECONDS) <= 0 && memory_is_there(program->entry.begin);
    segment->last_time = proc_clock();
    memory_forget();
    if (recording_take_samples(!goes_on)) do_if_due(&libraries, follow_binaries);
    counting_collect();
    do_if_due(&sleepers, recording_look_at_sleepers);
    do_if_due(&faults, recording_count_faults);
    do_if_due(&threads, follow_tasks);
  }
  recording_count_faults();
  counting_end();
  tasks_end(segment->last_time = proc_clock());
  segment->flags |= SEGMENT_ENDED;
  publish_end();
  return EXIT_SUCCESS;
}
