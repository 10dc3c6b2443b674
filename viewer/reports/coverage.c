/* Words the profile's coverage in one line. */
#include "viewer/reports/coverage.h"

#include "viewer/terminal/cell.h"

#define NAMED "named arrays"
#define SMALLEST_SHARE 0.01

void coverage_write(const struct terminal *terminal, const struct rows *coverage,
                    const struct rows *run) {
  if (!(rows_number(run, 0, "samples") > 0)) return;
  struct time_scale scale = cell_time_scale(run);
  g_autofree char *named = NULL;
  g_autoptr(GString) rest = g_string_new(NULL);
  for (int row = 0; row < coverage->count; row++) {
    const char *what = rows_text(coverage, row, "what");
    g_autofree char *share = units_sampled_share(scale, rows_number(coverage, row, "seconds"));
    if (!named && g_strcmp0(what, NAMED) == 0)
      named = g_steal_pointer(&share);
    else if (rows_number(coverage, row, "share") >= SMALLEST_SHARE)
      g_string_append_printf(rest, "%s%s %s", rest->len ? ", " : "; ", share, what);
  }
  terminal_printf(terminal, STYLE_FAINT, "coverage: %s on " NAMED "%s", named ? named : "no time",
                  rest->str);
}
