/* The segments of runs that never wrote their profiles: how to get one, and when they go. */
#ifndef PARLANCE_CLI_LIVE_LEFTOVERS_H
#define PARLANCE_CLI_LIVE_LEFTOVERS_H

#include <stdbool.h>

/* One line on such a run whose profile was meant for FOLDER, or NULL. For g_free. A run on another
 * host may still be going, and counts only with `any_host`. */
char *leftovers_advice(const char *folder, bool any_host);

/* After `parlance merge`: if the folder is a leftover, there is no more need of it. */
void leftovers_note_merged(const char *segment_folder);

/* Removes those that were merged, or that nobody has come for. */
void leftovers_sweep(void);

#endif
