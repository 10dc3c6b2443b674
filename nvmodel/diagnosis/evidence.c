/* Most runs reach few of the rules. So what several of them read can be a table, which SQLite
 * compiles and computes once, and yet costs nothing where none of them is tested. */
#include "nvmodel/diagnosis/evidence.h"

#include "embedded.h"
#include "nvmodel/store/sql.h"

#include <string.h>

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

extern const struct embedded_file evidence_views[];

/* A statement starts a line, and a blank line ends it. */
GHashTable *evidence_list(void) {
  GHashTable *unmade = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (const struct embedded_file *file = evidence_views; file->name; file++)
    for (const char *at = file->text; (at = strstr(at, "CREATE TEMP ")); at++) {
      const char *name = strchr(at + strlen("CREATE TEMP "), ' ') + 1, *end = strstr(at, "\n\n");
      g_hash_table_insert(unmade, g_strndup(name, strspn(name, NAME_LETTERS)),
                          g_strndup(at, end ? (size_t)(end - at) : strlen(at)));
    }
  return unmade;
}

static bool make(GHashTable *unmade, sqlite3 *profile, const char *name) {
  g_autofree void *key = NULL, *statement = NULL;
  return !g_hash_table_steal_extended(unmade, name, &key, &statement) ||
         (evidence_provide(unmade, profile, statement) && sql_run(profile, "%s", statement));
}

/* A word in a comment or in prose costs only time. One after a hyphen is part of a rule's name. */
bool evidence_provide(GHashTable *unmade, sqlite3 *profile, const char *text) {
  g_autofree char *words = g_ascii_strdown(text, -1);
  for (char *word = words, *end; *word; word = end + (end == word)) {
    for (end = word; g_ascii_isalnum(*end) || *end == '_';) end++;
    if (end == word || (word > words && word[-1] == '-')) continue;
    char after = *end;
    *end = '\0';
    if (!make(unmade, profile, word)) return false;
    *end = after;
  }
  return true;
}
