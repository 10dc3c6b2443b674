/* Watches a run until a condition holds, and then acts once. */
#ifndef PARLANCE_CLI_BREAKPOINTS_BREAKPOINT_H
#define PARLANCE_CLI_BREAKPOINTS_BREAKPOINT_H

#include "cli/breakpoints/condition.h"
#include "cli/live/running.h"
#include "cli/system/companion.h"
#include "cli/usage/command.h"

extern const struct command_option then_option;

struct breakpoint {
  struct condition condition;
  const char *action; /* `snapshot`, `stop` or a command; NULL for the first */
};

/* Returns whether the condition came to hold before the run ended. It says what happens. */
bool breakpoint_watch(const struct breakpoint *breakpoint, const struct running *run);

/* The same in a companion, for a run that is about to start. Signals must be held. */
void breakpoint_start(struct companion *watcher, const struct breakpoint *breakpoint,
                      const struct running *run);

#endif
