/* The views and tables of views/, each of which is made when it is first needed. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_EVIDENCE_H
#define PARLANCE_NVMODEL_DIAGNOSIS_EVIDENCE_H

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>

/* Those that are yet to be made, for g_hash_table_unref(). */
GHashTable *evidence_list(void);
/* Makes those that the text names, and what they rest on. False if SQLite fails. */
bool evidence_provide(GHashTable *unmade, sqlite3 *profile, const char *text);

#endif
