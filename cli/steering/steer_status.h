/* What `parlance steer PID status` prints. */
#ifndef PARLANCE_CLI_STEERING_STEER_STATUS_H
#define PARLANCE_CLI_STEERING_STEER_STATUS_H

#include <glib.h>

/* These take what `targets_read` returns. */
void steer_status_write_text(const GPtrArray *targets);
void steer_status_write_json(const GPtrArray *targets);

#endif
