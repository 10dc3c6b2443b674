/* Who each thread is, and where the runtime keeps its state. Only what probes address is
 * thread-local, since that comes out of every stack. The rest is pooled, and is never unmapped. */
#ifndef PARLANCE_MAPRT_THREAD_THREAD_H
#define PARLANCE_MAPRT_THREAD_THREAD_H

#include "format/probes.h"
#include "maprt/segment/records.h"

enum { MAX_LIVE_THREADS = 1 << 13, COUNTDOWNS = 1024 };

struct thread {
  uintptr_t stack_begin;
  uintptr_t stack_size;
  struct __parlance_thread *probes; /* null unless the thread is running */
  bool has_record_cache;            /* that leads to its own records. Each start clears this */
  uint32_t index;
  struct segment_thread *entry;
  uint64_t start_time;
  const struct thread *creator; /* null if that was not seen */
  uint64_t generation;          /* how many threads have had this state */
  uint64_t earlier_lives;       /* the time that they ran */
  uint32_t entry_count;         /* how many entries it has had */
  uint32_t team_index;
  struct thread *next_vacant;
  struct records records;
  /* Heat maps, history and faults, which would come between the counts of one request. */
  struct records side_records;
};

/* One allocation holds the thread, and room for the state that each higher folder keeps for it.
 * That starts as zeroes, and passes to a later thread as its owner leaves it. */
struct thread_memory {
  struct thread thread;
  _Alignas(CACHE_LINE) char account[128], paging[64], untimed_blocks[64], pools[64], steering[64],
      sampler[128], launch[64], admissions[64], perf[128];
  _Alignas(CACHE_LINE) char team[100 << 10], heap[73 << 10], histories[9 << 10], intervals[9 << 10],
      record_cache[194 << 10], unwind_cache[256 << 10], trace[2 << 10];
  _Alignas(SYSTEM_PAGE) char signal_stack[256 << 10];
};

/* Gives a room its type, and defines `ROOM_of(thread)`, which costs no load. */
#define THREAD_STATE(type, room)                                                                   \
  static FAST_PATH type *room##_of(const struct thread *thread) {                                  \
    _Static_assert(sizeof(type) <= sizeof((struct thread_memory *)0)->room, "it needs more room"); \
    return (type *)((char *)thread + offsetof(struct thread_memory, room));                        \
  }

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
  long countdowns[COUNTDOWNS]; /* the first, always run out, is for checks that skip nothing */
};

extern HIDDEN _Thread_local struct local local;
/* Null beyond the last. */
extern HIDDEN struct thread *threads_by_index[MAX_LIVE_THREADS + 1];
/* Whether this process is being profiled. */
extern HIDDEN bool recording;

static FAST_PATH struct thread *thread_at(uint32_t index) { return LOAD(threads_by_index[index]); }

/* Over all states, whether or not a thread is running with them. */
#define FOR_EACH_THREAD(each)                                                                      \
  for (struct thread *each = thread_at(0); each; each = thread_at(each->index + 1))

static FAST_PATH long local_offset(const void *member) {
  long offset = (long)((uintptr_t)member - (uintptr_t)__builtin_thread_pointer());
  OPAQUE(offset); /* or gcc may load only half of it, which the linker cannot relax */
  return offset;
}

/* State for a thread that is about to start, or null. */
struct thread *thread_claim(void);
void thread_give_back(struct thread *thread);
/* Gives it an entry and records in the segment, from now on. */
bool thread_open_entry(struct thread *thread, int32_t tid);
/* Makes it the calling thread's, or gives it back and returns false. */
bool thread_start(struct thread *thread);
void thread_end(struct thread *thread, uint64_t time);
/* Starts the calling thread, whose creation was not seen. */
struct thread *thread_adopt(void);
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

static FAST_PATH void runtime_leave_scope(struct thread *const *thread) {
  if (*thread) runtime_leave();
}

/* Declares what `runtime_enter` returns, and leaves at the end of the variable's scope. */
#define ENTERED __attribute__((unused, cleanup(runtime_leave_scope))) struct thread *const

#endif
