/* Reads the run's control file, safely in a signal handler and whatever the file holds. */
#ifndef PARLANCE_MAPRT_STEERING_ORDERS_H
#define PARLANCE_MAPRT_STEERING_ORDERS_H

#include "format/control.h"

#include <stdbool.h>

void orders_begin(void);

/* If the file has changed, gives `take` its sound orders in turn, which may include some that it
 * has had. If `take` returns false, that order and the rest are left for the next time. */
void orders_read(bool (*take)(const struct control_order *order));

#endif
