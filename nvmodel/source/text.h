/* The one place that reads the program's sources from the disk. */
#ifndef PARLANCE_NVMODEL_SOURCE_TEXT_H
#define PARLANCE_NVMODEL_SOURCE_TEXT_H

#include <stddef.h>

/* For the caller to free. NULL unless it is a regular file of a source's size. `size` may be NULL.
 */
char *source_read(const char *path, size_t *size);
/* The same, for a path that only debug information vouches for. A binary can name any path, and
 * profiles get passed on, so it must have the name of a source. */
char *source_text_read(const char *path);

#endif
