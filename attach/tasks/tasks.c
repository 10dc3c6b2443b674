/* Lists /proc/PID/task. A ring belongs to the attacher, and so goes when that does. */
#include "attach/tasks/tasks.h"

#include "attach/target/memory.h"
#include "attach/variables/locating.h"
#include "instrumenter/wrapper/system/proc.h"
#include "maprt/publishing/machine.h"

#include <errno.h>

enum { LARGEST_RING = 256 << 10, SMALLEST_RING = 32 << 10 };
enum { FAULT_SAMPLES_PER_SECOND = 100 };

GPtrArray *tasks;
static GHashTable *by_tid;

/* The rings of all of a user's threads share a limit on locked memory. */
static int open_ring(struct task *task, int ring, struct perf_event_attr event) {
  static size_t bytes = LARGEST_RING;
  int error;
  while (!(task->rings[ring] =
               perf_ring_open((struct ring_request){&event, task->tid, bytes, 0}, &error)) &&
         error == ENOMEM && bytes > SMALLEST_RING)
    bytes /= 2;
  return error;
}

static int open_clock(struct task *task) {
  struct perf_event_attr event = perf_event_to_sample(PERF_COUNT_SW_CPU_CLOCK, SAMPLED_STACK_BYTES);
  event.sample_period = SAMPLE_PERIOD;
  if (!(segment->flags & SEGMENT_HIDES_KERNEL))
    perf_event_include_kernel(&event, perf_settings.wants_kernel);
  int error = open_ring(task, RING_OF_CLOCK, event);
  if (error != EACCES || event.exclude_kernel) return error;
  segment->flags |= SEGMENT_HIDES_KERNEL;
  return open_clock(task);
}

static int open_rings(struct task *task) {
  int error = open_clock(task);
  if (error) return error;
  struct perf_event_attr faults =
      perf_event_to_sample(PERF_COUNT_SW_PAGE_FAULTS, SAMPLED_STACK_BYTES);
  faults.freq = 1;
  faults.sample_freq = FAULT_SAMPLES_PER_SECOND;
  if (segment->flags & SEGMENT_HIDES_KERNEL) open_ring(task, RING_OF_FAULTS, faults);
  for (unsigned i = 0; i < perf_settings.counter_count; i++)
    if (open_ring(task, RING_OF_FIRST_COUNTER + (int)i,
                  perf_event_of_counter(&perf_settings.counters[i], SAMPLED_STACK_BYTES)))
      segment_count_loss(LOSS_COUNTERS);
  return 0;
}

/* They follow the thread's name, which may hold any character. */
uint64_t tasks_fault_count(const struct task *task) {
  enum { MINOR_FAULTS = 8, MAJOR_FAULTS = 10 };
  g_autofree char *name = g_strdup_printf("task/%d/stat", task->tid);
  g_autofree char *text = proc_read(target_pid, name, NULL);
  g_auto(GStrv) fields =
      g_strsplit(text && strrchr(text, ')') ? strrchr(text, ')') : "", " ", MAJOR_FAULTS + 2);
  return g_strv_length(fields) <= MAJOR_FAULTS
             ? 0
             : g_ascii_strtoull(fields[MINOR_FAULTS], NULL, 10) +
                   g_ascii_strtoull(fields[MAJOR_FAULTS], NULL, 10);
}

static int add_task(int tid) {
  struct task *task = g_new(struct task, 1);
  *task = (struct task){tid, thread_claim(), .is_listed = true, .looked_at = proc_clock()};
  g_hash_table_insert(by_tid, GINT_TO_POINTER(tid), task);
  if (task->thread && !thread_open_entry(task->thread, tid)) task->thread = NULL;
  if (!task->thread) return 0;
  task->thread->entry->routine = ROUTINE_UNSEEN;
  task->shared_faults = tasks_fault_count(task);
  processors_notice(tid);
  g_ptr_array_add(tasks, task);
  int error = open_rings(task);
  if (error == ESRCH) return 0;
  if (error) segment_count_loss(LOSS_SAMPLER);
  return error;
}

static void list_latest_stacks(void) {
  g_ptr_array_set_size(latest_stacks, 0);
  for (unsigned i = 0; i < tasks->len; i++) {
    const struct task *task = tasks->pdata[i];
    if (task->latest) g_ptr_array_add(latest_stacks, task->latest);
  }
}

void tasks_set_latest(struct task *task, struct stack *stack) {
  unsigned at;
  bool is_listed = task->latest && g_ptr_array_find(latest_stacks, task->latest, &at);
  stack_replace(&task->latest, stack);
  g_clear_pointer(&task->sleep, g_free);
  if (is_listed && stack)
    latest_stacks->pdata[at] = stack;
  else
    list_latest_stacks();
}

static void end_task(unsigned index, uint64_t time) {
  struct task *task = g_ptr_array_remove_index(tasks, index);
  task->thread->entry->end_time = time;
  for (int ring = 0; ring < RINGS; ring++) perf_ring_close(task->rings[ring]);
  tasks_set_latest(task, NULL);
}

int tasks_discover(void) {
  int refusal = 0;
  if (!tasks) {
    tasks = g_ptr_array_new();
    by_tid = g_hash_table_new(NULL, NULL);
    refusal = add_task(target_pid);
  }
  for (unsigned i = 0; i < tasks->len; i++) ((struct task *)tasks->pdata[i])->is_listed = false;
  g_autofree char *path = g_strdup_printf("/proc/%d/task", target_pid);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    int tid = (int)g_ascii_strtoll(name, NULL, 10);
    struct task *task = g_hash_table_lookup(by_tid, GINT_TO_POINTER(tid));
    if (task)
      task->is_listed = true;
    else
      add_task(tid);
  }
  for (unsigned i = tasks->len; i-- > 0;)
    if (!((struct task *)tasks->pdata[i])->is_listed) end_task(i, proc_clock());
  return refusal;
}

void tasks_end(uint64_t time) {
  while (tasks->len) end_task(tasks->len - 1, time);
}

struct thread *tasks_thread_of(int tid) {
  const struct task *task = g_hash_table_lookup(by_tid, GINT_TO_POINTER(tid));
  return task ? task->thread : NULL;
}
