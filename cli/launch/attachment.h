/* One stretch of time in which running processes are profiled, up to its profile. */
#ifndef PARLANCE_CLI_LAUNCH_ATTACHMENT_H
#define PARLANCE_CLI_LAUNCH_ATTACHMENT_H

#include <glib.h>

struct attachment_plan {
  const GArray *pids;
  double seconds;     /* zero to go on until a signal comes, or all have ended */
  const char *output; /* or NULL, to name it after the first program */
  const char *label;
};

/* Returns the exit status, or dies. */
int attachment_run(const struct attachment_plan *plan);

#endif
