/* Reads and writes response files. libiberty's buildargv() comes only as a static library, and
 * without the licence's exception for linking that its demangler has. */
#include "instrumenter/wrapper/invocation/response.h"

#include <stdbool.h>

/* A few files that each name the next one twice would otherwise take for ever. gcc stops at 2000.
 */
enum { MAX_DEPTH = 32, MAX_FILES = 2000 };

/* A backslash escapes any character, inside quotes too. */
static char *next_word(const char **cursor) {
  GString *word = g_string_new(NULL);
  const char *at = *cursor;
  for (char quote = 0; *at && (quote || !g_ascii_isspace(*at)); at++) {
    if (*at == '\\' && at[1])
      g_string_append_c(word, *++at);
    else if (*at == quote)
      quote = 0;
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
    else
      g_string_append_c(word, *at);
  }
  *cursor = at;
  return g_string_free(word, FALSE);
}

static bool expand_word(GStrvBuilder *out, const char *word, int depth, int *files) {
  if (word[0] != '@') {
    g_strv_builder_add(out, word);
    return true;
  }
  g_autofree char *text = NULL;
  if (depth == MAX_DEPTH || ++*files > MAX_FILES ||
      !g_file_test(word + 1, G_FILE_TEST_IS_REGULAR) ||
      !g_file_get_contents(word + 1, &text, NULL, NULL))
    return false;
  for (const char *at = text;;) {
    while (g_ascii_isspace(*at)) at++;
    if (!*at) return true;
    g_autofree char *inner = next_word(&at);
    if (!expand_word(out, inner, depth + 1, files)) return false;
  }
}

char **response_expand(char *const *words) {
  g_autoptr(GStrvBuilder) out = g_strv_builder_new();
  for (int files = 0; *words; words++)
    if (!expand_word(out, *words, 0, &files)) return NULL;
  return g_strv_builder_end(out);
}

char *response_text(char *const *words) {
  GString *text = g_string_new(NULL);
  for (; *words; words++) {
    g_string_append_c(text, '"');
    for (const char *at = *words; *at; at++) {
      if (*at == '"' || *at == '\\') g_string_append_c(text, '\\');
      g_string_append_c(text, *at);
    }
    g_string_append(text, "\"\n");
  }
  return g_string_free(text, FALSE);
}
