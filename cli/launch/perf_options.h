/* `--kernel` and `--event`, which `run` and `attach` share. */
#ifndef PARLANCE_CLI_LAUNCH_PERF_OPTIONS_H
#define PARLANCE_CLI_LAUNCH_PERF_OPTIONS_H

#include "cli/usage/options.h"

extern const struct command_option kernel_option, event_option;

/* Sets the variables that the runtime and the attacher read. Dies of an event that cannot be had.
 */
void perf_options_export(const struct arguments *arguments);

#endif
