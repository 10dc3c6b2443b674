/* What a reading command is about: a finished profile, or a run that is still going. */
#ifndef PARLANCE_CLI_PROFILES_SUBJECT_H
#define PARLANCE_CLI_PROFILES_SUBJECT_H

#include "cli/usage/options.h"

extern const struct command_option pid_option;

/* The path of a profile to open, for g_free. Of a run that is going, it is a private snapshot. Dies
 * if there is neither. */
char *subject_choose(const struct arguments *arguments);

/* What to name other files after: PATH, or for a snapshot, the profile that is to come. */
const char *subject_name(const char *path);

#endif
