/* Profiles a command at each size and thread count, for `parlance scale`. */
#ifndef PARLANCE_CLI_LAUNCH_SCALE_RUNS_H
#define PARLANCE_CLI_LAUNCH_SCALE_RUNS_H

#include <glib.h>

struct scale_plan {
  char **command;
  char **threads, **sizes; /* as the user spelled them; either may be NULL */
  int repeats;
  const char *folder; /* for the profiles, or NULL for a new one */
};

/* Returns the runs as struct observation. Dies if one fails. */
GPtrArray *scale_runs_make(const struct scale_plan *plan);

/* Dies if PATH is no profile. SIZE may be NULL. */
void scale_runs_add(GPtrArray *runs, const char *path, const char *size);

#endif
