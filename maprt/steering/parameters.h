/* The variables that a program exposes through parlance.h. */
#ifndef PARLANCE_MAPRT_STEERING_PARAMETERS_H
#define PARLANCE_MAPRT_STEERING_PARAMETERS_H

#include "format/control.h"

/* Keeps the order for the next steering point. The tables must be locked. */
void parameters_order(const struct control_order *order);
/* Has the next point read the variables afresh, which the program may have changed itself. */
void parameters_ask_for_look(void);
/* Writes the parameters to a child's new segment. */
void parameters_rewrite(void);

#endif
