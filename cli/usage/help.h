/* What --help says. The manual page says the same, through the functions at the end. */
#ifndef PARLANCE_CLI_USAGE_HELP_H
#define PARLANCE_CLI_USAGE_HELP_H

#include "cli/usage/command.h"

/* Each prints, and returns the exit status. */
int help_overview(const struct command *const *commands);
int help_with(const struct command *command);

extern const struct definition help_usages[], help_examples[], help_statuses[];

/* Free these with g_free. */
char *help_description(const struct command *command);
struct definition *help_options(const struct command *command);

#endif
