/* What a reading command is about: a finished profile, or a run that is still going. */
#ifndef PARLANCE_CLI_LIVE_SUBJECT_H
#define PARLANCE_CLI_LIVE_SUBJECT_H

#include "cli/usage/options.h"
#include "nvmodel/profile/sharing.h"

#include <sqlite3.h>

extern const struct command_option pid_option;

/* Of a run that is going, it is a private snapshot. Dies if there is neither. */
sqlite3 *subject_open(const struct arguments *arguments);

/* The same, less what sharing.h leaves out. */
sqlite3 *subject_open_for_sharing(const struct arguments *arguments, enum source_paths paths);

/* The file that was opened. */
const char *subject_file(void);

/* What to write: GIVEN, or if that is NULL, the name of the subject that was opened, with SUFFIX.
 * Free it with g_free. */
char *subject_output(const char *given, const char *suffix);

/* A copy of FILE, or if that is NULL, the name of the newest profile in the current folder. Dies
 * if there is none. Free it with g_free. */
char *subject_choose_file(const char *file);

#endif
