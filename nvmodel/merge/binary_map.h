/* Shows the static tables of a binary as the SQL views `units`, `nouns`, `verbs` and `mappings`,
 * which sql/binary_map.sql defines. */
#ifndef PARLANCE_NVMODEL_MERGE_BINARY_MAP_H
#define PARLANCE_NVMODEL_MERGE_BINARY_MAP_H

#include <sqlite3.h>

/* Takes an executable, a shared library or an object file. Returns a database in memory, to be
 * closed with sqlite3_close(). If the file has no tables, or damaged ones, returns NULL, and
 * `*error` is one line that says what to do, for the caller to free(). */
sqlite3 *binary_map_open(const char *path, char **error);

#endif
