/* The threads of the process, each with the rings in which perf logs its samples. */
#ifndef PARLANCE_ATTACH_TASKS_TASKS_H
#define PARLANCE_ATTACH_TASKS_TASKS_H

#include "attach/stacks/stacks.h"
#include "maprt/perf/perf_records.h"

/* The period is no round number, so that it keeps no step with a program that goes by the clock. */
enum { SAMPLE_PERIOD = 4003000, SAMPLED_STACK_BYTES = 8 << 10 };
enum { RING_OF_CLOCK, RING_OF_FAULTS, RING_OF_FIRST_COUNTER };
enum { RINGS = RING_OF_FIRST_COUNTER + SEGMENT_MOST_COUNTERS };

struct task {
  int tid;
  struct thread *thread;
  struct perf_event_mmap_page *rings[RINGS];
  uint64_t counts[RINGS]; /* at the latest sample in each */
  struct thinning {
    double credit;
    unsigned skipped; /* since then */
    bool has_lost;
  } thinning[RINGS];
  struct stack *latest;
  bool is_listed; /* in /proc, when that was last read */
  /* Sampled faults, and what is to be shared among them. */
  GArray *faults;
  uint64_t hidden_time, shared_faults;
  uint64_t run_at_look;    /* its processor time then */
  char *sleep;             /* how /proc told of it, if `latest` is the stack of a sleep */
  uint64_t recorded_sleep; /* from an arbitrary origin */
  uint64_t looked_at;      /* to see if it sleeps */
};

/* Of struct task, those that are alive, in the order of their start. */
extern GPtrArray *tasks;

/* Follows threads that have begun or ended. Returns zero, or the errno of a ring that was refused.
 */
int tasks_discover(void);
void tasks_end(uint64_t time);
void tasks_set_latest(struct task *task, struct stack *stack);
/* The kernel's, since the thread began. Zero if it has ended. */
uint64_t tasks_fault_count(const struct task *task);
/* Also of one that has ended. NULL for an unknown id. */
struct thread *tasks_thread_of(int tid);

#endif
