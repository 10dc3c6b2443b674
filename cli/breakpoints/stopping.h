/* Halts a run's processes where a debugger can take over. */
#ifndef PARLANCE_CLI_BREAKPOINTS_STOPPING_H
#define PARLANCE_CLI_BREAKPOINTS_STOPPING_H

#include "cli/live/running.h"

/* Says which sentences are active, and how to go on. */
void stop_run(const struct running *run);

#endif
