/* What only the process that started the run can know. */
#ifndef PARLANCE_NVMODEL_PROVENANCE_RUN_FACTS_H
#define PARLANCE_NVMODEL_PROVENANCE_RUN_FACTS_H

#include <stdbool.h>
#include <stdint.h>

struct reading;

struct run_facts {
  const char *command; /* as the user would type it */
  const char *label;   /* or NULL */
  bool ran_here;       /* so this machine, folder and environment are those of the run */
  bool is_attached;    /* but for the environment */
  int exit_status;     /* ignored if `signal` is set */
  bool lacks_ending;   /* so that `exit_status` and `signal` say nothing */
  int signal;          /* that ended the command; else zero */
  /* Nanoseconds on CLOCK_MONOTONIC. `end_time` closes the processes that never said they ended.
   * Zero means unknown, and the segments' own times are used. */
  uint64_t start_time;
  uint64_t end_time;
  uint64_t setup_time; /* that Parlance took before the command started */
  double budget; /* the overhead allowed, as a share; zero if that and `is_exact` are unknown */
  bool is_exact;
  bool is_running;             /* the command has not ended, and `end_time` is the present */
  bool is_unscaled;            /* a search's counts stay as they were taken */
  const struct reading *since; /* what came before it is left out; NULL for the whole run */
};

#endif
