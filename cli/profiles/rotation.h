/* Gives a finished profile its name, and keeps the one that had it. */
#ifndef PARLANCE_CLI_PROFILES_ROTATION_H
#define PARLANCE_CLI_PROFILES_ROTATION_H

/* Renames DRAFT to TARGET. A file that was there becomes NAME.N.parlance, with N above all in the
 * folder, and `*earlier` is then that path, for g_free. Returns zero or an errno. Neither file is
 * lost if this process is killed, or if others do the same at once. */
int rotation_put(const char *draft, const char *target, char **earlier);

/* The numbered profile that was put aside for the one at PATH, for g_free; NULL if there is none.
 */
char *rotation_predecessor(const char *path);

#endif
