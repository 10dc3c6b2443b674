/* What a reading command is about: a finished profile, or a run that is still going. */
#ifndef PARLANCE_CLI_PROFILES_SUBJECT_H
#define PARLANCE_CLI_PROFILES_SUBJECT_H

#include "cli/usage/options.h"

#include <sqlite3.h>

extern const struct command_option pid_option;

/* Of a run that is going, it is a private snapshot. Dies if there is neither. */
sqlite3 *subject_open(const struct arguments *arguments);

/* What to write: GIVEN, or if that is NULL, the name of the subject that was opened, with SUFFIX.
 * Free it with g_free. */
char *subject_output(const char *given, const char *suffix);

#endif
