/* Where the profile of a run that is still going is put: for a command's own use, or to keep. */
#ifndef PARLANCE_CLI_LIVE_SNAPSHOT_PLACE_H
#define PARLANCE_CLI_LIVE_SNAPSHOT_PLACE_H

#include "cli/live/running.h"

/* Always the same path, in a folder that only the user can enter, and that goes however this
 * process ends. Dies if there is no such place. The first call must precede any thread. */
const char *snapshot_place(const struct running *run);

/* Removes the folder before it returns. exit() does so too. */
void snapshot_place_remove(void);

/* Writes one to GIVEN, or if that is NULL, beside the profile to come. Returns its name, for
 * g_free, or dies. */
char *snapshot_keep(const struct running *run, const char *given);

#endif
