/* The pool of thread states, and the threads' entries in the segment. */
#include "maprt/thread/thread.h"

/* Beyond this many, a new thread carries on the entry and the records of one that has ended. */
enum { MAX_THREAD_ENTRIES = 1 << 14, SEPARATE_ENTRIES = 1024 };

_Thread_local struct local local;
bool recording;

struct thread *threads_by_index[MAX_LIVE_THREADS + 1];
static uint32_t index_count;
static struct thread *vacant;
static uint32_t entry_count;
static struct series entries = {.kind = CHUNK_THREADS, .entry_size = sizeof(struct segment_thread)};

static struct thread *create_state(void) {
  struct thread *thread =
      index_count < MAX_LIVE_THREADS ? system_reserve(sizeof(struct thread_memory)) : NULL;
  if (!thread) return NULL;
  thread->index = index_count;
  STORE(threads_by_index[index_count++], thread);
  return thread;
}

struct thread *thread_claim(void) {
  struct thread *thread = NULL;
  if (tables_lock()) {
    thread = vacant ? vacant : create_state();
    if (vacant) vacant = vacant->next_vacant;
    tables_unlock();
  }
  if (!thread) segment_count_loss(LOSS_THREADS);
  if (thread) POKE(thread->creator, local.thread);
  return thread;
}

void thread_give_back(struct thread *thread) {
  ASSERT(!thread->probes);
  if (!tables_lock()) return;
  thread->next_vacant = vacant;
  vacant = thread;
  tables_unlock();
}

static bool write_entry(struct thread *thread, int32_t tid, uint64_t time) {
  if (!tables_lock()) return false;
  /* A thread writes its entry at every wait, and a chunk of its own gives it a cache line too. */
  if (entry_count < SEPARATE_ENTRIES) series_restart(&entries);
  struct segment_thread *entry = series_next(&entries);
  if (entry) {
    *entry = (struct segment_thread){.id = ADD(entry_count, 1) - 1, .tid = tid, .start_time = time};
    series_commit(&entries);
  }
  tables_unlock();
  if (!entry) return false;
  thread->entry = entry;
  thread->entry_count++;
  records_begin(&thread->records, entry->id);
  records_begin(&thread->side_records, entry->id);
  return true;
}

bool thread_open_entry(struct thread *thread, int32_t tid) {
  uint64_t time = system_time(CLOCK_MONOTONIC);
  POKE(thread->start_time, time);
  thread->has_record_cache = false;
  if ((PEEK(entry_count) < MAX_THREAD_ENTRIES || !thread->entry) && write_entry(thread, tid, time))
    return true;
  segment_count_loss(LOSS_THREADS);
  if (!thread->entry) return false;
  thread->earlier_lives -= thread->entry->end_time - thread->entry->start_time;
  thread->entry->start_time += time - thread->entry->end_time;
  thread->entry->end_time = 0;
  return true;
}

static bool open_entry(struct thread *thread) {
  return thread_open_entry(thread, (int32_t)system_call(SYS_gettid, 0, 0, 0, 0));
}

bool thread_start(struct thread *thread) {
  ASSERT(!local.thread && !thread->probes);
  if (!open_entry(thread)) {
    thread_give_back(thread);
    return false;
  }
  thread->generation++;
  thread->stack_begin = thread->stack_size = thread->team_index = 0;
  STORE(thread->probes, &local.probes);
  local.thread = thread;
  LOG("thread %u starts", thread->entry->id);
  return true;
}

void thread_end(struct thread *thread, uint64_t time) {
  ASSERT(thread == local.thread);
  LOG("thread %u ends", thread->entry->id);
  if (local.probes.pending) segment_count_loss(LOSS_UNFINISHED);
  if (!thread->entry->end_time) thread->entry->end_time = time;
  STORE(thread->probes, NULL);
  thread->earlier_lives += thread->entry->end_time - thread->entry->start_time;
  local.thread = NULL;
  local.ended = true;
  thread_give_back(thread);
}

struct thread *thread_adopt(void) {
  if (!LOAD(recording) || local.ended) return NULL;
  struct thread *thread = thread_claim();
  if (!thread || !thread_start(thread)) {
    local.ended = true;
    return NULL;
  }
  thread->entry->routine = ROUTINE_UNSEEN;
  return thread;
}

void threads_restart(void) {
  series_restart(&entries);
  entry_count = 0;
  vacant = NULL;
  FOR_EACH_THREAD(thread) {
    thread->entry = NULL;
    if (thread == local.thread) continue;
    thread->probes = NULL;
    /* Its thread may have been in the middle of replacing these. */
    thread->records.buckets = thread->side_records.buckets = NULL;
    thread_give_back(thread);
  }
  if (local.thread && !open_entry(local.thread)) local.thread = NULL;
}
