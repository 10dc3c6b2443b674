/* A preprocessor writes each module directive at the start of a line of its own. Newer Clangs put
 * a prefix before its keyword. */
#include "instrumenter/wrapper/steps/modules.h"

#include <glib.h>

bool modules_are_used(const char *text, size_t size) {
  g_autoptr(GRegex) directive =
      g_regex_new("^[ \\t]*((export[ \\t]+)?(__preprocessed_)?(import|module)\\b[ "
                  "\\t]*([;<\"\\w\\x80-\\xff]|:[^:])|"
                  "#pragma clang module )",
                  G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  return g_regex_match_full(directive, text, (gssize)size, 0, 0, NULL, NULL);
}
