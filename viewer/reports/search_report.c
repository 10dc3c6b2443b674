/* One indented line for each hypothesis and focus, with the evidence under it. */
#include "viewer/reports/search_report.h"

#include "nvmodel/units/units.h"
#include "viewer/reports/findings_report.h"

#include <string.h>

enum { STEP = 2, STATE_WIDTH = 13 };

static char *describe_node(const struct rows *search, int row) {
  bool is_focus = strcmp(rows_text(search, row, "kind"), "focus") == 0;
  const char *title = rows_text(search, row, "title");
  const char *evidence = rows_text(search, row, "evidence");
  const char *other = rows_text(search, row, "explained_by");
  g_autofree char *focus = findings_describe_focus(search, row);
  GString *line = g_string_new(!is_focus ? rows_text(search, row, "property")
                               : *focus  ? focus
                                         : "the whole run");
  if (is_focus && rows_text(search, row, "severity")) {
    g_autofree char *share = units_estimated_share(rows_number(search, row, "severity"));
    g_string_append_printf(line, " (%s)", share);
  }
  if (other) g_string_append_printf(line, ", see %s", other);
  if (title || evidence) g_string_append_printf(line, ": %s", title ? title : evidence);
  return g_string_free(line, FALSE);
}

static void write_node(const struct terminal *terminal, const struct rows *search, int row) {
  const char *state = rows_text(search, row, "state");
  bool is_true = !strcmp(state, "true") || !strcmp(state, "finding");
  g_autofree char *start = g_strdup_printf(
      "%-*s%*s%s", STATE_WIDTH, state, STEP * (int)rows_number(search, row, "depth"), "",
      strcmp(rows_text(search, row, "kind"), "focus") ? "" : "- ");
  g_autofree char *node = describe_node(search, row);
  g_autofree char *body = terminal_wrap_beside(terminal, (int)strlen(start), node);
  terminal_write(terminal, is_true ? STYLE_HOT : STYLE_FAINT, start);
  terminal_write(terminal, is_true ? STYLE_PLAIN : STYLE_FAINT, body);
  fputc('\n', terminal->out);
}

void search_report_write(const struct terminal *terminal, const struct rows *search) {
  terminal_write_section(terminal, "The search");
  for (int row = 0; row < search->count; row++) write_node(terminal, search, row);
}
