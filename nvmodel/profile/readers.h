/* Keeps a file that quotes another from having more readers than that one. */
#ifndef PARLANCE_NVMODEL_PROFILE_READERS_H
#define PARLANCE_NVMODEL_PROFILE_READERS_H

/* Takes from the regular file COPY the rights of those who may not read ORIGINAL. Returns zero or
 * an errno. */
int readers_limit(const char *copy, const char *original);

#endif
