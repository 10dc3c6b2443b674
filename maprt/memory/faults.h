/* Charges the calling thread's page faults to arrays. A thread that shows signs of having many gets
 * a ring from the kernel. Until then, or without one, its count of faults is shared out. */
#ifndef PARLANCE_MAPRT_MEMORY_FAULTS_H
#define PARLANCE_MAPRT_MEMORY_FAULTS_H

#include "maprt/memory/fault_ring.h"
#include "maprt/shadow/shadow.h"
#include "maprt/thread/thread.h"

/* What a thread knows of its page faults. */
struct paging {
  struct perf_event_mmap_page *ring; /* null while they are estimated */
  uint64_t logged;
  uint32_t period; /* the faults that each entry of the ring stands for */
  uint8_t signal;  /* that each entry sends, or zero */
  bool has_tried_ring;
  bool was_in_fault; /* at the latest sample */
  uint64_t placed;   /* of the kernel's count */
  uint64_t sampled;  /* that count at the latest sample */
  uintptr_t latest_address;
  uintptr_t latest_instruction;
};

THREAD_STATE(struct paging, paging)

void faults_read_ring(struct thread *thread);

/* Call it before an address can change its owner. */
static FAST_PATH void faults_collect(struct thread *thread) {
  if (paging_of(thread)->ring) faults_read_ring(thread);
}

/* The same, but a thread without a ring pays a system call. */
void faults_settle(struct thread *thread);
/* The thread is about to fill much memory. */
void faults_expect(struct thread *thread);
/* It joins a team, which is likely to fill what another thread has allocated. */
void faults_join_team(struct thread *thread);
/* Its faults so far are the loader's, the runtime's or another program's. */
void faults_skip(struct thread *thread);
void faults_end(struct thread *thread);

/* Has each fault that is logged send the thread a signal, or none if that is zero. */
void faults_signal(struct thread *thread, int signal);
/* Counts those for each context. Whoever asks for signals provides it. */
extern HIDDEN uint64_t *faults_by_context;

/* `count` is the kernel's so far. `fault` is null unless the sample fell into one. */
void faults_notice_sample(struct thread *thread, uint64_t count, const struct fault *fault);
void faults_notice_write(struct thread *thread, struct extent array, uintptr_t address);

#endif
