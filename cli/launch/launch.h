/* One profiled run, from the start of its command to its profile. */
#ifndef PARLANCE_CLI_LAUNCH_LAUNCH_H
#define PARLANCE_CLI_LAUNCH_LAUNCH_H

#include "cli/breakpoints/breakpoint.h"
#include "nvmodel/merge/merge.h"

struct launch_plan {
  char **command;
  const char *output;      /* or NULL, to name it after the program */
  const char *kept_folder; /* where the user wants the segments, or NULL */
  struct run_facts facts;  /* the label and the budget */
  bool starts_paused, searches;
  const struct breakpoint *breakpoint; /* or NULL */
};

/* Ends this process as the command ended. */
_Noreturn void launch(const struct launch_plan *plan);

#endif
