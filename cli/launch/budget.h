/* Settles how much the profiling of a run may cost, and tells the runtime. */
#ifndef PARLANCE_CLI_LAUNCH_BUDGET_H
#define PARLANCE_CLI_LAUNCH_BUDGET_H

#include "nvmodel/merge/merge.h"

/* PERCENT is the text of --budget, or NULL. What the options leave open comes from our own
 * environment, or else is the default. A bad value ends the program. */
void budget_settle(struct run_facts *facts, const char *percent);

/* Takes and returns an environment, as g_environ_setenv() does. */
char **budget_export(const struct run_facts *facts, char **environment);

#endif
