/* Samples of all threads are taken in the order of time, so that a wait finds the work that it was
 * waiting for, and a worker its guide. */
#include "attach/recording/recording.h"

#include "attach/arch/processor.h"
#include "attach/recording/activities.h"
#include "attach/recording/sampled_faults.h"
#include "attach/stacks/paths.h"
#include "attach/target/memory.h"
#include "attach/tasks/thinning.h"
#include "attach/variables/locating.h"
#include "instrumenter/wrapper/system/proc.h"
#include "maprt/arch/stall.h"
#include "maprt/counting/units.h"
#include "maprt/events/files.h"
#include "maprt/events/names.h"
#include "maprt/samples/sample_records.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"

enum { SAMPLE_WORDS = PERF_SAMPLE_WORDS + SAMPLED_STACK_BYTES / sizeof(uint64_t) };

/* A thread at one moment, as a sample or a look has found it. */
struct sighting {
  struct task *task;
  const ucontext_t *machine;
  struct viewpoint viewpoint;
  struct sample_place place;
  uint64_t now;
};

static struct sighting latest_work;

static struct sighting sight(struct task *task, const ucontext_t *machine, struct stack *stack,
                             uint64_t now) {
  struct stack *guide = task->tid == target_pid ? NULL : paths_guide_of_worker(stack);
  return (struct sighting){
      task,
      machine,
      {task->tid == target_pid ? stack : guide, stack},
      {frame_of(machine).instruction, paths_node(stack, guide), .entry = kernel_entry_at(machine)},
      now};
}

static void place_in(struct sample_place *place, struct extent array, uint64_t address) {
  place->context = array.owner;
  place->offset = address - array.begin;
}

static void add_wait(const struct sighting *seen, enum wait_kind kind, uint64_t time) {
  bool has_cause = kind != WAIT_SLEEP && latest_work.task && latest_work.task != seen->task;
  struct sample_place cause = {CAUSE_NOT_RUNNING, .node = 0};
  if (has_cause) cause = latest_work.place;
  struct segment_record *record =
      records_find(&seen->task->thread->records,
                   (struct segment_record){RECORD_WAIT, .wait_kind = kind, .node = seen->place.node,
                                           .context = cause.context, .cause_node = cause.node,
                                           .wait.instruction = cause.instruction});
  if (record) record->wait.time += time;
}

static uint32_t name_of_file(uint64_t descriptor) {
  g_autofree char *link = g_strdup_printf("/proc/%d/fd/%d", target_pid, (int)descriptor);
  char target[sizeof((struct segment_name *)0)->text];
  long length = system_read_link(link, target, sizeof target - 1);
  return name_intern(NAME_FILE, file_description((int)descriptor, target, MAX(length, 0)), 0);
}

static void add_transfer(struct sighting *seen, bool is_read, uint64_t time) {
  seen->place.entry = is_read ? KERNEL_FOR_READ : KERNEL_FOR_WRITE;
  seen->place.file = name_of_file(system_call_argument(seen->machine, 0));
  uint64_t buffer = system_call_argument(seen->machine, 1);
  place_in(&seen->place, locate(buffer, seen->viewpoint), buffer);
  struct segment_record *record = records_find(
      &seen->task->thread->records,
      (struct segment_record){
          RECORD_TRANSFER, .transfer_kind = is_read ? TRANSFER_READ : TRANSFER_WRITE,
          .node = seen->place.node, .context = seen->place.context, .object = seen->place.file});
  if (record) record->transfer.time += time;
}

static struct finding examine(const struct sighting *seen, struct activity activity,
                              bool is_in_kernel) {
  struct finding found = {.kind = is_in_kernel && is_resuming(seen->machine) ? SAMPLE_IN_FAULT
                                                                             : SAMPLE_ORDINARY};
  if (activity.kind == IS_ALLOCATING) return (struct finding){.kind = SAMPLE_IN_ALLOCATOR};
  /* The block starts a little way into the first page that is given back, or before it. */
  if (activity.kind == IS_UNMAPPING)
    return (struct finding){
        SAMPLE_IN_ALLOCATOR,
        .array.owner =
            locate(system_call_argument(seen->machine, 0) + SYSTEM_PAGE, seen->viewpoint).owner};
  if (!stall_access(seen->machine, &found.address, &found.access)) found.address = 0;
  if (!found.address) return found;
  found.array = locate(found.address, seen->viewpoint);
  if (!found.array.owner && found.kind != SAMPLE_IN_FAULT)
    found.kind =
        stack_covers(seen->viewpoint.own, found.address) ? SAMPLE_ON_STACK : SAMPLE_UNNAMED_MEMORY;
  return found;
}

static struct segment_record sample_at(const struct sighting *seen, struct finding found,
                                       uint64_t time) {
  return (struct segment_record){RECORD_SAMPLE, .sample_kind = found.kind, .node = seen->place.node,
                                 .context = found.array.owner,
                                 .sample = {seen->place.instruction, .time = time}};
}

static void add_work(struct sighting *seen, struct activity activity, bool is_in_kernel,
                     uint64_t time) {
  struct thread *thread = seen->task->thread;
  struct finding found = examine(seen, activity, is_in_kernel);
  if (found.kind == SAMPLE_UNNAMED_MEMORY && units_hold(found.address)) {
    records_add(&thread->records, (struct segment_record){RECORD_OVERHEAD, .overhead.time = time,
                                                          .overhead_kind = OVERHEAD_PROBES});
    return;
  }
  sample_records_add(thread, sample_at(seen, found, time), found, seen->now);
  if (is_in_kernel && is_resuming(seen->machine) && !(segment->flags & SEGMENT_HIDES_KERNEL))
    sampled_faults_add(seen->task, (struct sampled_fault){sample_at(seen, found, time), found, 0});
  place_in(&seen->place, found.array, found.address);
  if (found.kind == SAMPLE_IN_ALLOCATOR) seen->place.entry = KERNEL_FOR_ALLOCATOR;
  latest_work = *seen;
  /* Or else the merge would blame the arrays of the code around it. */
  if (found.kind == SAMPLE_IN_ALLOCATOR && !found.array.owner)
    latest_work.place.instruction = CAUSE_NOT_RUNNING;
}

static void add_time(struct sighting *seen, bool is_asleep, bool is_in_kernel, uint64_t time) {
  struct activity activity = activity_of(seen->viewpoint.own, is_asleep);
  bool is_transfer = activity.kind == IS_READING || activity.kind == IS_WRITING;
  if (is_transfer && is_in_kernel)
    add_transfer(seen, activity.kind == IS_READING, time);
  else if (activity.kind == IS_WAITING || is_asleep)
    add_wait(seen, activity.kind == IS_WAITING ? activity.wait_kind : WAIT_SLEEP, time);
  else
    add_work(seen, activity, is_in_kernel, time);
}

static void add_tick(struct sighting *seen, const struct perf_sample *sample, unsigned skipped,
                     uint64_t time) {
  struct task *task = seen->task;
  if (segment->flags & SEGMENT_HIDES_KERNEL && !sample->follows_loss) {
    uint64_t periods = (skipped + 1UL) * SAMPLE_PERIOD;
    uint64_t own = time < periods + SAMPLE_PERIOD / 2 ? time : periods;
    sampled_faults_share_time(task, time - own, seen->now);
    time = own;
  }
  add_time(seen, false, sample->is_in_kernel, time);
  if (sample->is_in_kernel && perf_settings.wants_kernel)
    perf_record_kernel(task->thread, seen->place,
                       perf_kernel_node(sample->kernel_stack, sample->kernel_depth), time);
}

static void add_faults(const struct sighting *seen, uint64_t address, uint64_t count) {
  struct finding found = {SAMPLE_IN_FAULT, address, locate(address, seen->viewpoint), STALL_STORE};
  sampled_faults_add(seen->task, (struct sampled_fault){sample_at(seen, found, 0), found, count});
}

struct taken {
  uint64_t time;
  struct task *task;
  int ring;
  unsigned skipped;
  uint64_t *words;
  struct perf_sample sample;
};

/* Returns whether its code is known. */
static bool record(const struct taken *taken) {
  const struct perf_sample *sample = &taken->sample;
  struct task *task = taken->task;
  g_autoptr(Stack) stack = stack_new(&sample->machine, sample->stack, sample->stack_size);
  tasks_set_latest(task, stack);
  paths_remember(stack, task->tid == target_pid);
  struct sighting seen = sight(task, &sample->machine, stack, sample->time);
  uint64_t amount = sample->count - task->counts[taken->ring];
  task->counts[taken->ring] = sample->count;
  if (taken->ring == RING_OF_CLOCK) {
    add_tick(&seen, sample, taken->skipped, amount);
  } else if (taken->ring == RING_OF_FAULTS) {
    add_faults(&seen, sample->address, amount);
  } else {
    uintptr_t address = perf_sample_data(sample);
    const char *event = perf_settings.counters[taken->ring - RING_OF_FIRST_COUNTER].name;
    if (address) place_in(&seen.place, locate(address, seen.viewpoint), address);
    perf_record_counter(task->thread, seen.place, name_intern(NAME_EVENT, event, 0), amount);
  }
  return stack_frame_at(stack, 0)->code->binary != NULL;
}

static void take_ring(GArray *all, struct task *task, int ring) {
  static uint64_t *spare;
  for (struct taken taken = {.task = task, .ring = ring}; task->rings[ring];) {
    if (!spare) spare = g_new(uint64_t, SAMPLE_WORDS);
    if (!thinning_take(task, ring, spare, SAMPLE_WORDS, &taken.sample, &taken.skipped)) return;
    taken.words = g_steal_pointer(&spare);
    taken.time = taken.sample.time;
    g_array_append_val(all, taken);
  }
}

bool recording_take_samples(bool is_last) {
  thinning_begin_round(is_last);
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct taken));
  for (unsigned i = 0; i < tasks->len; i++)
    for (int ring = 0; ring < RINGS; ring++) take_ring(all, tasks->pdata[i], ring);
  g_array_sort(all, compare_addresses);
  bool has_unknown_code = false;
  FOR_EACH(const struct taken, taken, all) {
    has_unknown_code |= !record(taken);
    g_free(taken->words);
  }
  return has_unknown_code;
}

/* A slow round would otherwise pass for a long sleep. The file has the time that the thread has
 * run, and the time that it has waited for a processor. */
static uint64_t take_sleep(struct task *task, uint64_t now, uint64_t most) {
  g_autofree char *name = g_strdup_printf("task/%d/schedstat", task->tid);
  g_autofree char *text = proc_read(target_pid, name, NULL);
  char *rest = text;
  uint64_t awake = text ? g_ascii_strtoull(text, &rest, 10) : 0;
  awake += text ? g_ascii_strtoull(rest, NULL, 10) : 0;
  if (!task->recorded_sleep) task->recorded_sleep = now - awake - most;
  uint64_t slept = now - awake > task->recorded_sleep ? now - awake - task->recorded_sleep : 0;
  task->recorded_sleep += MIN(slept, most);
  return MIN(slept, most);
}

/* The file has the call's number and arguments, the stack pointer and the instruction. */
static void look_at(struct task *task, uint64_t now) {
  enum { WORDS = 9, FIRST_ARGUMENT = 1, STACK_POINTER = 7, INSTRUCTION = 8 };
  g_autofree char *name = g_strdup_printf("task/%d/syscall", task->tid);
  g_autofree char *text = proc_read(target_pid, name, NULL);
  uint64_t time = now - task->looked_at, words[WORDS];
  task->looked_at = now;
  if (!text || !g_ascii_isdigit(*text)) return;
  char *rest = text;
  for (int i = 0; i < WORDS; i++) words[i] = g_ascii_strtoull(rest, &rest, 0);
  ucontext_t machine =
      machine_in_system_call(words[INSTRUCTION], words[STACK_POINTER], words + FIRST_ARGUMENT);
  if (g_strcmp0(text, task->sleep) != 0) {
    char top[SYSTEM_PAGE];
    size_t size = memory_read(words[STACK_POINTER], top, sizeof top) ? sizeof top : 0;
    g_autoptr(Stack) stack = stack_new(&machine, top, size);
    tasks_set_latest(task, stack);
    task->sleep = g_steal_pointer(&text);
  }
  struct sighting seen = sight(task, &machine, task->latest, now);
  add_time(&seen, true, true, take_sleep(task, now, time));
}

/* One that has run nearly all the time since the last look is not worth another. */
void recording_look_at_sleepers(void) {
  for (unsigned i = 0; i < tasks->len; i++) {
    struct task *task = tasks->pdata[i];
    uint64_t now = proc_clock(),
             run = task->counts[RING_OF_CLOCK] +
                   (uint64_t)task->thinning[RING_OF_CLOCK].skipped * SAMPLE_PERIOD;
    if (run + SAMPLE_PERIOD < task->run_at_look + (now - task->looked_at))
      look_at(task, now);
    else
      task->looked_at = now;
    task->run_at_look = run;
  }
}

void recording_count_faults(void) {
  for (unsigned i = 0; i < tasks->len; i++) sampled_faults_share_count(tasks->pdata[i]);
}
