/* Lets the `parlance run` of every rank of a job agree on one folder, and on who merges it. All
 * that they share is files in that folder. */
#ifndef PARLANCE_CLI_LAUNCH_JOB_H
#define PARLANCE_CLI_LAUNCH_JOB_H

#include "nvmodel/merge.h"

struct job {
  unsigned rank;
  unsigned size; /* zero unless this process is one of several ranks */
  char *folder;
};

enum job_duty { JOB_NO_DUTY, JOB_MERGE_WHOLE, JOB_MERGE_PART };

struct job job_from_environment(void);

/* Finds or makes the job's folder in PARENT. Returns zero or an errno. */
int job_join(struct job *job, const char *parent);
/* Says that this rank's command has ended, and how. */
void job_leave(const struct job *job, const struct run_facts *facts);

/* True for just one of the ranks that ask about this deed. */
bool job_is_first_to(const struct job *job, const char *deed);
/* True for one rank in a folder that some ranks have not come to. */
bool job_is_scattered(const struct job *job);

/* The last rank to leave merges the whole. One that has failed waits a moment for that, and else
 * merges what there is. A duty must be ended. */
enum job_duty job_take_duty(const struct job *job, bool has_failed);
void job_end_duty(const struct job *job);

/* Gives FACTS the ending of the first rank that failed, if one has. */
void job_read_ending(const struct job *job, struct run_facts *facts);

#endif
