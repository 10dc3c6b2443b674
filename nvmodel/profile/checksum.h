/* A checksum of a whole profile, kept where it leaves the file an ordinary SQLite database. */
#ifndef PARLANCE_NVMODEL_PROFILE_CHECKSUM_H
#define PARLANCE_NVMODEL_PROFILE_CHECKSUM_H

#include <stdbool.h>

/* For a file that SQLite has closed. Returns zero or an errno. */
int checksum_add(const char *path);

/* False for a file that has none: one of an early format, or one that SQLite has changed since. */
bool checksum_is_wrong(int file);

#endif
