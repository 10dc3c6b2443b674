/* Rewrites the texts of a temporary copy, so that no writer of an output needs to know. */
#include "nvmodel/profile/sharing.h"

#include "nvmodel/profile/schema.h"

#include <stdlib.h>
#include <string.h>

static const char scrub_sql[] =
    "PRAGMA query_only = OFF;"
    "UPDATE launch SET host = '',"
    "  command = without_arguments(command, (SELECT value FROM fact WHERE name = 'program'));"
    "UPDATE fact SET value = without_homes(value);"
    "UPDATE process SET program = without_homes(program);"
    "UPDATE noun SET name = without_homes(name), library = without_homes(library);"
    "UPDATE array SET element_type = without_homes(element_type),"
    "  inexact_because = without_homes(inexact_because);"
    "UPDATE member SET type = without_homes(type);"
    "UPDATE OR REPLACE note SET text = without_homes(text);";

static const char *const paths_sql[] = {
    [SOURCE_PATHS_FROM_HOME] = "UPDATE OR IGNORE file SET path = without_homes(path)",
    [SOURCE_PATHS_FROM_HERE] = "UPDATE OR IGNORE file SET path = from_here(path);"
                               "UPDATE OR IGNORE file SET path = without_homes(path)",
    [SOURCE_PATHS_WHOLE] = ""};

static void add_home(GString *pattern, const char *home) {
  g_autofree char *plain = home ? g_canonicalize_filename(home, "/") : NULL;
  if (!plain || !plain[1]) return;
  g_autofree char *escaped = g_regex_escape_string(plain, -1);
  g_string_append_printf(pattern, "%s|", escaped);
}

/* The profile may be another user's, so the usual places of homes count too. */
static const GRegex *homes(void) {
  static GRegex *regex;
  if (regex) return regex;
  g_autoptr(GString) pattern = g_string_new("(?<![\\w.~-])(?:");
  g_autofree char *real = realpath(g_get_home_dir(), NULL);
  add_home(pattern, g_get_home_dir());
  add_home(pattern, real);
  g_string_append(pattern, "/root|/home/[^/\\s'\"<>&:,)]+)(?![\\w.-])");
  return regex = g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
}

size_t sharing_home_length(const char *path) {
  g_autoptr(GMatchInfo) match = NULL;
  int end = 0;
  if (g_regex_match(homes(), path, G_REGEX_MATCH_ANCHORED, &match))
    g_match_info_fetch_pos(match, 0, NULL, &end);
  return path[end] && path[end] != '/' ? 0 : (size_t)end;
}

char *sharing_without_homes(const char *text) {
  return g_regex_replace_literal(homes(), text, -1, 0, "~", 0, NULL);
}

static void without_homes(sqlite3_context *context, int count G_GNUC_UNUSED,
                          sqlite3_value **values) {
  const char *text = sql_text_of(values[0]);
  if (text) sqlite3_result_text(context, sharing_without_homes(text), -1, g_free);
}

/* The first word may be a launcher's name, which says less than the program's. */
static void without_arguments(sqlite3_context *context, int count G_GNUC_UNUSED,
                              sqlite3_value **values) {
  const char *command = sql_text_of(values[0]), *program = sql_text_of(values[1]);
  if (!command) return;
  g_autofree char *word = g_strndup(command, strcspn(command, " "));
  char *shown = strchr(command, ' ') ? g_path_get_basename(program ? program : word)
                                     : sharing_without_homes(command);
  sqlite3_result_text(context, shown, -1, g_free);
}

/* Tools open the sources by these paths, and know no `~`. */
static void from_here(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values) {
  const char *path = sql_text_of(values[0]);
  g_autofree char *here = realpath(".", NULL);
  size_t home = path && here ? sharing_home_length(path) : 0;
  if (!home || sharing_home_length(here) != home || strncmp(path, here, home) != 0) {
    sqlite3_result_value(context, values[0]);
    return;
  }
  GString *relative = g_string_new(NULL);
  for (; !g_str_has_prefix(path, here) || path[strlen(here)] != '/'; *strrchr(here, '/') = '\0')
    g_string_append(relative, "../");
  g_string_append(relative, path + strlen(here) + 1);
  sqlite3_result_text(context, g_string_free(relative, FALSE), -1, g_free);
}

void sharing_define_functions(sqlite3 *database) {
  int flags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
  sqlite3_create_function(database, "without_homes", 1, flags, NULL, without_homes, NULL, NULL);
  sqlite3_create_function(database, "without_arguments", 2, flags, NULL, without_arguments, NULL,
                          NULL);
  sqlite3_create_function(database, "from_here", 1, flags, NULL, from_here, NULL, NULL);
}

sqlite3 *sharing_copy(sqlite3 *profile, enum source_paths paths, char **error) {
  struct sql_output copy = {0};
  copy.db = schema_upgraded_copy(profile, &copy.failure);
  if (copy.db) {
    sharing_define_functions(copy.db);
    /* A trigger in a profile from elsewhere would run with these updates. */
    sqlite3_db_config(copy.db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sql_execute(&copy, scrub_sql);
    sql_execute(&copy, paths_sql[paths]);
  }
  if (!copy.failure) return copy.db;
  *error = g_strdup_printf("the profile is damaged (%s); run the program again", copy.failure);
  g_free(copy.failure);
  sqlite3_close(copy.db);
  return NULL;
}
