/* Words the estimated overhead, and why it is over the budget if it is. */
#include "viewer/reports/overhead.h"

#include "nvmodel/definitions/thresholds.h"
#include "nvmodel/units/units.h"

#include <math.h>

/* What samples have found, and the budget is about. */
static double running_share(const struct rows *run) {
  return rows_number(run, 0, "overhead_share") - rows_number(run, 0, "setup_share");
}

/* With those that fell into the runtime. */
static double all_samples(const struct rows *run) {
  return rows_number(run, 0, "samples") * (1 + running_share(run));
}

static char *describe(double share, double samples) {
  double least_percent = ceil(100 / samples); /* what one sample would make */
  if (100 * share < least_percent) return g_strdup_printf("under %.0f %%", least_percent);
  g_autofree char *figure = units_rough_share(share, sqrt(share / samples));
  return g_strconcat("about ", figure, NULL);
}

static char *explain(const struct rows *run, double share) {
  double budget = rows_number(run, 0, "budget");
  if (!(share > budget)) return g_strdup("");
  const char *why = "allocations, constructs, I/O and messages are never estimated";
  if (all_samples(run) < FEWEST_OVERHEAD_SAMPLES) why = "the run is too short to hold it";
  if (rows_number(run, 0, "exact") > 0) why = "--exact estimates no count";
  return g_strdup_printf(", over the budget of %g %%: %s", 100 * budget, why);
}

char *overhead_describe(const struct rows *run) {
  double share = running_share(run), setup = rows_number(run, 0, "setup_share");
  if (isnan(share) || all_samples(run) < 2) return NULL;
  g_autofree char *amount = describe(share, rows_number(run, 0, "samples"));
  g_autofree char *excess = explain(run, share);
  if (setup < 0.01) return g_strconcat(amount, excess, NULL);
  return g_strdup_printf("%s%s; starting and writing the profile add %.0f %%", amount, excess,
                         100 * setup);
}

void overhead_write(const struct terminal *terminal, const struct rows *run) {
  g_autofree char *overhead = overhead_describe(run);
  if (overhead) terminal_printf(terminal, STYLE_FAINT, "estimated overhead: %s", overhead);
}
