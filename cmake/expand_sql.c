/* expand-sql IN OUT: the step of the build that writes nvmodel's definitions into an SQL file. */
#include "nvmodel/definitions/expansion.h"

#include <glib.h>

int main(int count, char **arguments) {
  g_autoptr(GError) error = NULL;
  g_autofree char *text = NULL, *sql = NULL;
  g_return_val_if_fail(count == 3, 2);
  if (g_file_get_contents(arguments[1], &text, NULL, &error)) sql = definitions_expand(text);
  /* SQLite would take a misspelt name for a parameter, and read it as NULL. */
  g_auto(GStrv) parts = g_regex_split_simple("(\\$[A-Z][A-Z_]*)", sql ? sql : "", 0, 0);
  if (g_strv_length(parts) > 1)
    g_printerr("%s: nvmodel/definitions has no %s\n", arguments[1], parts[1]);
  else if (sql && g_file_set_contents(arguments[2], sql, -1, &error))
    return 0;
  if (error) g_printerr("%s\n", error->message);
  return 1;
}
