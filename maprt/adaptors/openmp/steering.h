/* Steers the schedule and the team size, between the initial thread's parallel regions. */
#ifndef PARLANCE_MAPRT_ADAPTORS_OPENMP_STEERING_H
#define PARLANCE_MAPRT_ADAPTORS_OPENMP_STEERING_H

#include "format/control.h"

/* Keeps the order for the next region. The tables must be locked. */
void openmp_order(const struct control_order *order);
/* Has the next region read the settings afresh, which the program may have changed itself. */
void openmp_ask_for_look(void);

#endif
