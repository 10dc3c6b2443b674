/* How many events `parlance run` lets each process trace. */
#ifndef PARLANCE_CLI_LAUNCH_TRACING_H
#define PARLANCE_CLI_LAUNCH_TRACING_H

#include "cli/usage/options.h"

extern const struct command_option trace_option, trace_events_option;

/* Sets the runtime's variable in our own environment, or unsets it. Dies of a bad number. */
void tracing_settle(const struct arguments *arguments);

#endif
