/* The user's private folders for the segments of runs, away from what a program looks at. */
#ifndef PARLANCE_CLI_PROFILES_PLACES_H
#define PARLANCE_CLI_PROFILES_PLACES_H

#include <stdbool.h>

/* Makes the best one for a run of COMMAND in the current folder. NULL if none can be had. For
 * g_free. */
char *places_choose(char **command);

/* Those that exist, for g_strfreev. */
char **places_existing(void);

/* Whether PATH is FOLDER or lies in it, through whatever links. PATH need not exist. */
bool places_is_inside(const char *path, const char *folder);

/* Whether we may write there, and there is room for a small run. */
bool places_is_usable(const char *folder);

#endif
