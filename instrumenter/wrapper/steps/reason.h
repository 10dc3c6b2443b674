/* Records in an output why a unit was not instrumented. */
#ifndef PARLANCE_WRAPPER_STEPS_REASON_H
#define PARLANCE_WRAPPER_STEPS_REASON_H

#include <glib.h>
#include <stdbool.h>

/* Appends to TABLES a static table that has a header and strings only. */
void reason_add_table(GByteArray *tables, const char *file, const char *reason);

/* Adds TABLES to the object or program at PATH, and moves nothing that is loaded. The file is of no
 * use after a failure, so work on a copy. */
bool reason_append_to_elf(const char *path, const GByteArray *tables);

/* Whether the file at PATH is ELF and came out of the wrapper. */
bool elf_has_tables(const char *path);

/* The text of a header that does the same when it is compiled. */
char *reason_as_source(const GByteArray *tables);

#endif
