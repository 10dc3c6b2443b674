/* Decides, from one snapshot after another, in which functions a search should count. */
#ifndef PARLANCE_CLI_LAUNCH_SUSPECTS_H
#define PARLANCE_CLI_LAUNCH_SUSPECTS_H

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>

struct suspects {
  GHashTable *scopes;
  GHashTable *in_focus; /* interned names of functions; the caller keeps it true */
};

struct suspects suspects_new(void);

/* Takes the time since the last snapshot to have been counted in the functions `in_focus`, and in
 * any other whose counts grew, unless that may be because the focus has just changed. */
bool suspects_observe(struct suspects *suspects, sqlite3 *snapshot, bool was_refocused);

/* The functions where a hypothesis holds and too little has been counted, as a set of interned
 * names. It follows suspects_observe() on the same snapshot. NULL on failure. */
GHashTable *suspects_choose(struct suspects *suspects, sqlite3 *snapshot);

/* The text of COUNT_SCALES_FILE, for g_free. */
char *suspects_describe_shares(const struct suspects *suspects);

#endif
