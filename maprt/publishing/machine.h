/* Records what the merge must know of this machine, since it may be done on another. */
#ifndef PARLANCE_MAPRT_PUBLISHING_MACHINE_H
#define PARLANCE_MAPRT_PUBLISHING_MACHINE_H

/* Once for each segment. Safe in a signal handler. */
void machine_record(void);

#endif
