/* How the wrappers under `parlance build` tell it what they did: a file with a line per unit. */
#ifndef PARLANCE_WRAPPER_STEPS_JOURNAL_H
#define PARLANCE_WRAPPER_STEPS_JOURNAL_H

#include "instrumenter/wrapper/steps/job.h"

#define JOURNAL_VARIABLE "PARLANCE_JOURNAL"

/* Does nothing outside `parlance build`. */
void journal_add(const struct unit *unit);

/* Sums the journal up on stderr. */
void journal_print_summary(const char *path, bool build_succeeded);

#endif
