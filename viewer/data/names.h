/* Finds what a name that the user typed stands for, among the names in a profile. */
#ifndef PARLANCE_VIEWER_DATA_NAMES_H
#define PARLANCE_VIEWER_DATA_NAMES_H

#include "viewer/data/rows.h"

/* The row whose `name` is TYPED; else the one that ends with it as a whole part, as `mesh.height`
 * does with `height`; else the one that ends with it at all. If there are several or none, returns
 * -1 and sets `*error` to one line that offers names, for the caller to free(). Earlier rows are
 * offered first. KIND says what the rows are, as in "array". */
int names_resolve(const struct rows *rows, const char *kind, const char *typed, char **error);

#endif
