/* Quotes a command's words, and hides those that are secrets. */
#include "cli/launch/shell_line.h"

#include "cli/usage/message.h"

#include <glib.h>

#define HIDDEN_SECRET "..."
#define SECRET_NAME "[\\w.-]*(pass(wor)?d|passphrase|secret|token|(api|access|secret)[_-]?key)"

/* The option, variable or URL in front says what it is, also within a script for `sh -c`. The
 * profile outlasts the command line. */
static char *without_secret(const char *word, const char *previous) {
  GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL;
  if (previous && *word != '-' && g_regex_match_simple("^-" SECRET_NAME "$", previous, flags, 0))
    return g_strdup(HIDDEN_SECRET);
  g_autoptr(GRegex) regex = g_regex_new("^" SECRET_NAME "=\\K.+|\\s" SECRET_NAME "=\\K\\S+|"
                                        "://[^/:@]*:\\K[^/@]+(?=@)",
                                        flags, 0, NULL);
  return g_regex_replace_literal(regex, word, -1, 0, HIDDEN_SECRET, 0, NULL);
}

char *shell_line(char **words) {
  GString *line = g_string_new(NULL);
  for (char **word = words; *word; word++) {
    g_autofree char *shown = without_secret(*word, word == words ? NULL : word[-1]);
    g_autofree char *quoted = shell_word(shown);
    g_string_append_printf(line, word == words ? "%s" : " %s", quoted);
  }
  return g_string_free(line, FALSE);
}
