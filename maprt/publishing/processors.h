/* Learns which processors the threads of this process may run on. */
#ifndef PARLANCE_MAPRT_PUBLISHING_PROCESSORS_H
#define PARLANCE_MAPRT_PUBLISHING_PROCESSORS_H

/* Adds those of a thread, or of the caller if `tid` is zero, to the segment's count. */
void processors_notice(int tid);
/* For the child of a fork, which may be bound to fewer than its parent. */
void processors_forget(void);

#endif
