/* The runtime's state for each thread. Only what probes address is thread-local, since that comes
 * out of every stack. The rest is pooled, and is never unmapped. */
#ifndef PARLANCE_MAPRT_THREAD_THREAD_H
#define PARLANCE_MAPRT_THREAD_THREAD_H

#include "format/probes.h"
#include "maprt/counting/record_cache.h"
#include "maprt/memory/contexts.h"
#include "maprt/sas/slots.h"
#include "maprt/segment/records.h"
#include "maprt/shadow/shadow.h"
#include "maprt/team/team.h"
#include "maprt/thread/budget.h"
#include "maprt/trace/trace_state.h"
#include "maprt/unwind/cache.h"

#include <signal.h>

enum {
  MAX_LIVE_THREADS = 1 << 13,
  COUNTDOWNS = 1024,
  HISTORIES_PER_PAGE = 2048,
  BATCHES = 64,
  SIGNAL_STACK_SIZE = 256 << 10,
};

/* What a thread has seen of one slot. */
struct slot_history {
  uint64_t requests;
  uint64_t work;
  uint64_t generation;
  uint64_t next_look; /* the value of `requests` at which to look where the slot's accesses go */
  uint64_t last_look;
};

/* Memory that the program was given under this node. */
struct returned_block {
  uintptr_t begin;
  size_t size;
  uint32_t node;
};

/* What a thread knows of its page faults. */
struct paging {
  struct perf_event_mmap_page *ring; /* null while they are estimated */
  uint64_t logged;
  uint32_t period; /* the faults that each entry of the ring stands for */
  bool has_tried_ring;
  bool was_in_fault; /* at the latest sample */
  uint64_t placed;   /* of the kernel's count */
  uint64_t sampled;  /* that count at the latest sample */
  uintptr_t latest_address;
  uintptr_t latest_instruction;
};

/* What a new thread is to run, and on whose behalf. */
struct launch {
  void *(*routine)(void *);
  int (*c11_routine)(void *);
  void *argument;
  size_t stack_size;
  void *own_stack; /* the program's, if the routine is to be moved onto it */
  bool is_helper;  /* of the MPI library, and so not profiled */
  uint32_t node;
};

/* The running totals by which a change is judged. They outlast the thread. */
struct progress {
  uint64_t earlier_lives; /* of the threads that had this state */
  uint64_t wait_time;
  uint64_t regions, points;
  uint64_t phase_serial; /* of the latest phase from outside that it has entered */
};

struct thread {
  uintptr_t stack_begin;
  uintptr_t stack_size;
  struct __parlance_thread *probes; /* null unless the thread is running */
  int open_offset;                  /* of a slot that fires every time */
  struct segment_thread *entry;
  uint64_t random;
  uint64_t generation; /* how many threads have had this state */
  /* The clocks and the count of voluntary context switches at the latest sample. */
  uint64_t sampled_cpu_time;
  uint64_t sampled_time;
  long sleeps;
  /* Left by the last thread that had this state. Threads shorter than a tick get few samples, and
   * those must stand for them all. */
  uint64_t unsampled_time;
  struct segment_record *overhead_record; /* for samples that interrupt the runtime */
  uint64_t sample_cost;                   /* of the latest, which is in the time of the next */
  struct account account;
  int timer;
  bool has_timer;
  stack_t displaced_stack; /* what the program takes for its signal stack while ours is in place */
  uint32_t index;
  struct thread *next_vacant;
  struct launch launch;
  struct records records;
  /* Heat maps, history and faults, which would come between the counts of one request. */
  struct records side_records;
  uint32_t stall_addresses, samples_since_address;
  struct paging paging;
  struct returned_block latest_block;
  struct returned_block doubtful;
  uint32_t untimed_blocks;
  struct progress progress;
  struct team_state team_state;
  struct batch batches[BATCHES];
  struct known_allocation known_allocations[1 << KNOWN_ALLOCATION_BITS];
  long intervals[COUNTDOWNS]; /* what each countdown last started from */
  struct slot_history *histories[MAX_SLOTS / HISTORIES_PER_PAGE];
  struct record_cache record_cache;
  struct unwind_cache cache;
  struct thread_trace trace;
  struct traced_frame traced_frames[TRACED_DEPTH];
  _Alignas(SYSTEM_PAGE) char signal_stack[SIGNAL_STACK_SIZE];
};

/* Where a thread is. Memory that a library such as MPI allocates is not the program's, and neither
 * are the threads that it creates as it starts. */
enum library_place { OUTSIDE_LIBRARY, INSIDE_LIBRARY, STARTING_LIBRARY };

struct local {
  struct thread *thread;
  /* Set while the runtime runs, so that a signal handler does not enter it again. */
  volatile bool busy;
  bool ended;
  enum library_place place;
  /* While the allocator runs: its caller, or one more than the context of the block being freed. */
  volatile uintptr_t allocator_client;
  struct __parlance_thread probes;
  long countdowns[COUNTDOWNS]; /* the first is for all slots that are not throttled */
  long doubt; /* the countdown, always run out, of slots that steering has put in doubt */
};

extern HIDDEN _Thread_local struct local local __attribute__((tls_model("initial-exec")));
/* Null beyond the last. */
extern HIDDEN struct thread *threads_by_index[MAX_LIVE_THREADS];
/* Whether this process is being profiled. */
extern HIDDEN bool recording;

static FAST_PATH long local_offset(const void *member) {
  return (long)((uintptr_t)member - (uintptr_t)__builtin_thread_pointer());
}

/* State for a thread that is about to start, or null. */
struct thread *thread_claim(void);
void thread_give_back(struct thread *thread);
/* Makes it the calling thread's, or gives it back and returns false. */
bool thread_start(struct thread *thread);
void thread_end(struct thread *thread, uint64_t time);
/* As the process ends: notes the threads whose counts will never be whole. */
void threads_note_unfinished(void);
/* Starts the calling thread, whose creation was not seen. */
struct thread *thread_adopt(void);
/* Null beyond the last. */
struct thread *thread_at(uint32_t index);
/* In a child, of whose threads only the caller is left. */
void threads_restart(void);

static FAST_PATH void runtime_leave(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  local.busy = false;
}

/* For a thread that will not return to whatever a signal interrupted. */
static inline void runtime_abandon(void) {
  if (LIKELY(!local.busy)) return;
  if (tables_are_held()) tables_unlock();
  if (recording) segment_count_loss(LOSS_INTERRUPTED);
  runtime_leave();
}

/* Returns the calling thread, which must then leave; or null if nothing may be recorded now. */
static FAST_PATH struct thread *runtime_enter(void) {
  if (UNLIKELY(local.busy)) return NULL;
  local.busy = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  struct thread *thread = LIKELY(local.thread) ? local.thread : thread_adopt();
  if (UNLIKELY(!thread)) runtime_leave();
  return thread;
}

#endif
