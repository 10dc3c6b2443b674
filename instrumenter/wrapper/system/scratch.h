/* The wrapper's temporary folder, and the way from there into the user's tree. */
#ifndef PARLANCE_WRAPPER_SYSTEM_SCRATCH_H
#define PARLANCE_WRAPPER_SYSTEM_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

/* A new private folder under PARENT, or under TMPDIR if that is NULL. NULL if there is none. */
char *scratch_create(const char *parent);
void scratch_remove(const char *folder);

bool scratch_write(const char *path, const char *bytes, size_t size);
bool scratch_copy(const char *from, const char *to);

/* Gives the existing file OUTPUT the contents of FROM in one step, and keeps its mode. */
bool scratch_install(const char *from, const char *output);

#endif
