/* Copies templates, and escapes text for HTML. */
#include "viewer/text/markup.h"

#include <glib.h>
#include <string.h>

const char *markup_write_to_mark(FILE *out, const char *page) {
  const char *mark = strstr(page, "<!-- parlance ");
  fwrite(page, 1, mark - page, out);
  return strchr(mark, '\n');
}

void markup_write_element(FILE *out, const char *tag, const char *attributes, const char *text) {
  g_autofree char *escaped = g_markup_escape_text(text, -1);
  fprintf(out, "<%s %s>%s</%s>", tag, attributes, escaped, tag);
}
