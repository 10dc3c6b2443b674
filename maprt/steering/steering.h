/* Where the rest of the runtime lets `parlance steer` in (see format/control.h). */
#ifndef PARLANCE_MAPRT_STEERING_STEERING_H
#define PARLANCE_MAPRT_STEERING_STEERING_H

#include "format/control.h"
#include "maprt/thread/thread.h"

struct steering_state {
  uint64_t regions, points; /* of all the threads that have had this state */
  uint64_t phase_serial;    /* of the latest phase from outside that it has entered */
};

THREAD_STATE(struct steering_state, steering)

/* The caller of these six has entered the runtime. */
void steering_begin(void);
void steering_restart_in_child(void);
void steering_update_totals(void);
void steering_take_orders(void);
/* Takes new orders, if it is time to look for them, and brings the thread into the latest phase. */
void steering_poll(struct thread *thread, uint64_t time);
void steering_at_sample(struct thread *thread, const ucontext_t *machine, uint64_t time);

/* The latest orders for OpenMP's adaptor, to be read with the tables locked. */
extern HIDDEN struct team_orders {
  struct control_order schedule, threads;
  uint64_t looks; /* rises when it is to read the settings afresh, which the program may change */
} team_orders;

/* No order is taken between these two, since slots may be going away. */
void steering_before_unload(void);
void steering_after_unload(void);

#endif
