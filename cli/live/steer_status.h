/* What `parlance steer PID status` prints. */
#ifndef PARLANCE_CLI_LIVE_STEER_STATUS_H
#define PARLANCE_CLI_LIVE_STEER_STATUS_H

#include <glib.h>

/* These take what `audience_read` returns. */
void steer_status_write_text(const GPtrArray *audience);
void steer_status_write_json(const GPtrArray *audience);

#endif
