/* Builds one profile from the segments that the processes of a run left in a folder. */
#ifndef PARLANCE_NVMODEL_MERGE_MERGE_H
#define PARLANCE_NVMODEL_MERGE_MERGE_H

#include <stdbool.h>
#include <stdint.h>

struct reading;

/* What only the process that started the run can know. */
struct run_facts {
  const char *command; /* as the user would type it */
  const char *label;   /* or NULL */
  bool ran_here;       /* so this machine, folder and environment are those of the run */
  int exit_status;     /* ignored if `signal` is set */
  bool lacks_ending;   /* so that `exit_status` and `signal` say nothing */
  int signal;          /* that ended the command; else zero */
  /* Nanoseconds on CLOCK_MONOTONIC. `end_time` closes the processes that never said they ended.
   * Zero means unknown, and the segments' own times are used. */
  uint64_t start_time;
  uint64_t end_time;
  double budget; /* the overhead allowed, as a share; zero if that and `is_exact` are unknown */
  bool is_exact;
  bool is_running;             /* the command has not ended, and `end_time` is the present */
  bool is_unscaled;            /* a search's counts stay as they were taken */
  const struct reading *since; /* what came before it is left out; NULL for the whole run */
};

/* Replaces `profile_path` only once the new profile is whole, and leaves the folder as it is.
 * Damaged segments, or none at all, give a profile whose `notes` say so. On failure, `*error` is
 * one line without a newline, for the caller to free(). */
bool merge_segments(const char *segment_folder, const struct run_facts *facts,
                    const char *profile_path, char **error);

/* `report` is called as the work advances, last with `done` equal to `total`. The steps are about
 * equally long, and are not segments. */
struct merge_progress {
  void (*report)(void *context, unsigned done, unsigned total);
  void *context;
};

/* The same, for a caller that shows a progress bar. `progress` may be NULL. */
bool merge_segments_with_progress(const char *segment_folder, const struct run_facts *facts,
                                  const char *profile_path, const struct merge_progress *progress,
                                  char **error);

#endif
