/* Decides, for every command, whether an output may take the place of a file. */
#ifndef PARLANCE_CLI_PROFILES_GUARD_H
#define PARLANCE_CLI_PROFILES_GUARD_H

#include <stdbool.h>

/* Whether PATH leads to an SQLite file that claims to be a profile, sound or not. */
bool guard_is_profile(const char *path);

/* Why what PATH leads to must stay, or NULL if it need not: it is missing or empty, is a device or
 * a pipe, or is an earlier output. Those begin as the regular expression SIGNATURE says, once any
 * gzip is undone; NULL stands for profiles. */
const char *guard_objection(const char *path, const char *signature);

#endif
