/* Sending changes to the processes of a run that is still going (see format/control.h). */
#ifndef PARLANCE_CLI_STEERING_CONTROL_H
#define PARLANCE_CLI_STEERING_CONTROL_H

#include "format/control.h"

#include <stdbool.h>

/* Unless the outcome is STEER_IN_EFFECT or STEER_PENDING, nothing has changed. */
enum steer_outcome { STEER_IN_EFFECT, STEER_PENDING, STEER_REFUSED };

/* `folder` is the run's segment folder. A refusal sets `*reason` to one line, for g_free. Each
 * call waits up to `patience` milliseconds for the program to take the change. */
struct steering {
  const char *folder;
  int patience;
  char *reason;
};

/* Pause is LEVEL_PAUSED, and `focus all` is LEVEL_FULL. All but a pause forget every focus. */
enum steer_outcome steer_level(struct steering *steering, enum control_level level);

/* Goes back to the level and the focuses that were in force before the pause. */
enum steer_outcome steer_resume(struct steering *steering);

/* Counts only for this function or array, and for earlier focuses if `add` is set. */
enum steer_outcome steer_focus(struct steering *steering, const char *name, bool add);

/* Counts only for these functions, in one step, so that those already in focus stay there without a
 * gap. The list ends with a null. With no slot among them, the level becomes coarse. */
enum steer_outcome steer_focus_only(struct steering *steering, const char *const *functions);

/* NULL ends the phase. */
enum steer_outcome steer_phase(struct steering *steering, const char *name);

/* These take their values as the user wrote them. `force` allows a larger team than the program's
 * own. */
enum steer_outcome steer_schedule(struct steering *steering, const char *schedule);
enum steer_outcome steer_threads(struct steering *steering, const char *count, bool force);
enum steer_outcome steer_set(struct steering *steering, const char *name, const char *value);

/* Gives the kernel posix_fadvise's advice on a file that the program uses. */
enum steer_outcome steer_io(struct steering *steering, const char *path, const char *advice);

#endif
