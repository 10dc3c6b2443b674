/* The checks of `parlance doctor`. Each tries the real thing, and says what its lack costs. */
#ifndef PARLANCE_CLI_CHECKUP_CHECKUP_H
#define PARLANCE_CLI_CHECKUP_CHECKUP_H

#include <glib.h>
#include <stdbool.h>

enum health {
  HEALTH_OK,
  HEALTH_MISSING,
  HEALTH_FAILS,
};

struct check {
  const char *name;
  enum health health;
  const char *detail;
  const char *cost, *remedy; /* NULL if it is ok */
};

struct checkup {
  GArray *checks; /* for the caller to free */
  bool can_profile;
};

/* Takes a few seconds, and leaves no file behind, even if it is interrupted. */
struct checkup checkup_run(void);

#endif
