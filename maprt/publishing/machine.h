/* Records what the merge must know of this machine, since it may be done on another. */
#ifndef PARLANCE_MAPRT_PUBLISHING_MACHINE_H
#define PARLANCE_MAPRT_PUBLISHING_MACHINE_H

/* Once for each segment. Safe in a signal handler. */
void machine_record(void);

/* Adds the processors that a thread may run on, or the caller if `tid` is zero, to the segment's
 * count. */
void processors_notice(int tid);
/* For the child of a fork, which may be bound to fewer than its parent. */
void processors_forget(void);

#endif
