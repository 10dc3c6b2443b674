/* Writes the definitions of this folder into SQL, which names them in capitals after a `$`. So a
 * profile's views are plain SQL that any client can run, and as quick as if written by hand. The
 * build does this to every .sql file; rules, and SQL in C, need the call. */
#ifndef PARLANCE_NVMODEL_DEFINITIONS_EXPANSION_H
#define PARLANCE_NVMODEL_DEFINITIONS_EXPANSION_H

/* For g_free(). A name that is none of ours stays, as a shell's variable in a rule must. */
char *definitions_expand(const char *text);

#endif
