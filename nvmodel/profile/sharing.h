/* Takes out of what is to be passed on the things that are about the user, not the program. */
#ifndef PARLANCE_NVMODEL_PROFILE_SHARING_H
#define PARLANCE_NVMODEL_PROFILE_SHARING_H

#include <sqlite3.h>
#include <stddef.h>

/* The length of the home folder with which PATH begins, ours or another user's; else zero. */
size_t sharing_home_length(const char *path);

/* TEXT with `~` for each home folder, for g_free. */
char *sharing_without_homes(const char *text);

/* What becomes of the paths of sources that are in a home folder. */
enum source_paths {
  SOURCE_PATHS_FROM_HOME, /* `~/solver/flux.c` */
  SOURCE_PATHS_FROM_HERE, /* relative to the current folder if that is in the same home */
  SOURCE_PATHS_WHOLE,
};

/* Defines `without_homes(text)` and `without_arguments(command, program)`. */
void sharing_define_functions(sqlite3 *database);

/* A copy of the profile without the host, the program's arguments and the names of home folders. On
 * failure returns NULL and sets `*error`, for the caller to free(). */
sqlite3 *sharing_copy(sqlite3 *profile, enum source_paths paths, char **error);

#endif
