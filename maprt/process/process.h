/* The life of a profiled process and of its threads. All but the first keep errno. */
#ifndef PARLANCE_MAPRT_PROCESS_PROCESS_H
#define PARLANCE_MAPRT_PROCESS_PROCESS_H

#include "maprt/thread/thread.h"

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

THREAD_STATE(struct launch, launch)

/* Starts recording if that is wanted and has not happened, and looks for new modules. */
void process_notice_load(void);
/* After the limit on memory has changed. */
void process_notice_limit(void);

/* State for a thread that the caller is about to create, or null if it is to go unprofiled. */
struct thread *process_prepare_thread(struct launch launch);
void process_abandon_thread(struct thread *thread);
/* The first thing that the new thread does. Its end is noticed without a call. Its routine's
 * frames will lie below `frame`, which is the caller's, since that may end in a jump. */
void process_begin_thread(struct thread *thread, const void *frame);

void process_before_fork(void);
void process_after_fork_in_parent(void);
void process_after_fork_in_child(void);
/* Whichever of those two `child` calls for. Returns it. */
long process_after_fork(long child);
/* Of `clone`. A child with memory of its own must not write to its parent's segment. */
bool process_is_forked_by(uint64_t flags);

/* At exit or exec. It does nothing in the child of a vfork. */
void process_end(void);
/* After an exec that failed. */
void process_resume(void);
/* Ends the recording while the program runs on. The calling thread, its new threads and its
 * children then make no system call for the runtime. */
void process_give_up(void);

#endif
