/* Delivers orders that have been checked, and waits for the processes to deal with them. */
#ifndef PARLANCE_CLI_STEERING_DELIVERY_H
#define PARLANCE_CLI_STEERING_DELIVERY_H

#include "cli/steering/control.h"

#include <glib.h>

/* The outcome is that of the last order. */
enum steer_outcome deliver(struct steering *steering, struct control_order *orders, size_t count);

/* A failure shows only in that no process answers. */
void deliver_without_waiting(const char *folder, struct control_order order);

/* Sets the reason, and returns STEER_REFUSED. */
enum steer_outcome refuse(struct steering *steering, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
