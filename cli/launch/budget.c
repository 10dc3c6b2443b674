/* Users give the budget in percent, and the runtime takes it as a share. */
#include "cli/launch/budget.h"

#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "format/segment.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const double default_share = 0.03, least_share = 1e-6;

static bool read_share(const char *text, double whole, double *share) {
  return options_read_share(text, whole, share) && *share >= least_share;
}

void budget_settle(struct run_facts *facts, const char *percent) {
  const char *inherited = getenv(SEGMENT_BUDGET_VARIABLE);
  const char *exact = getenv(SEGMENT_EXACT_VARIABLE);
  facts->is_exact |= exact && *exact && strcmp(exact, "0") != 0;
  facts->budget = default_share;
  if (percent && !read_share(percent, 100, &facts->budget))
    die(STATUS_USAGE,
        "'%s' is no budget; give a percentage above 0 and up to 100, as in --budget 3", percent);
  if (!percent && inherited && *inherited && !read_share(inherited, 1, &facts->budget))
    die(STATUS_USAGE,
        SEGMENT_BUDGET_VARIABLE
        " is '%s'; unset it, or give a share above 0 and up to 1, such as 0.03",
        inherited);
}

char **budget_export(const struct run_facts *facts, char **environment) {
  char share[G_ASCII_DTOSTR_BUF_SIZE];
  size_t length = strlen(g_ascii_formatd(share, sizeof share, "%.8f", facts->budget));
  while (share[length - 1] == '0' && share[length - 2] != '.') share[--length] = '\0';
  environment = g_environ_setenv(environment, SEGMENT_BUDGET_VARIABLE, share, TRUE);
  return facts->is_exact ? g_environ_setenv(environment, SEGMENT_EXACT_VARIABLE, "1", TRUE)
                         : g_environ_unsetenv(environment, SEGMENT_EXACT_VARIABLE);
}
