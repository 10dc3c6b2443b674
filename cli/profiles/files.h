/* Finds the profile that a command reads, and checks the file that it will write. */
#ifndef PARLANCE_CLI_PROFILES_FILES_H
#define PARLANCE_CLI_PROFILES_FILES_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

/* In the current folder; NULL if it has none. Free it with g_free. */
char *files_newest_profile(void);

/* A copy of FILE, or if that is NULL, the name of the newest profile in the current folder. Dies
 * if there is none. Free it with g_free. */
char *files_choose_profile(const char *file);

/* Dies if the file is no profile. */
sqlite3 *files_open_profile(const char *path);

bool files_is_profile(const char *path);

/* Writes to PATH, or to standard output if that is `-`, and returns the exit status. Dies rather
 * than overwrite a profile. */
int files_save(const char *path, const char *bytes, size_t size);

_Noreturn void files_die_unwritable(const char *path, const char *cause);

#endif
