/* Finds, opens and closes the profile that a command reads. */
#ifndef PARLANCE_CLI_PROFILES_FILES_H
#define PARLANCE_CLI_PROFILES_FILES_H

#include "viewer/data/rows.h"

/* In the current folder; NULL if it has none. Free it with g_free. */
char *files_newest_profile(void);

/* Dies if the file is no profile. */
sqlite3 *files_open_profile(const char *path);

/* Dies if the query fails. */
struct rows *files_query(sqlite3 *database, const char *sql);

bool files_is_profile(const char *path);

/* Ends a command that has printed from DATABASE: dies of ERROR unless all `is_written`, or else
 * closes it and returns the exit status. */
int files_finish(sqlite3 *database, bool is_written, const char *error);

/* The profile's name with SUFFIX in place of its own. Free it with g_free. */
char *files_with_suffix(const char *profile, const char *suffix);

#endif
