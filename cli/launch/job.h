/* Lets the `parlance run` of every rank of a job agree on one folder, and on who merges it. All
 * that they share is files in that folder. */
#ifndef PARLANCE_CLI_LAUNCH_JOB_H
#define PARLANCE_CLI_LAUNCH_JOB_H

#include "nvmodel/merge/merge.h"

struct job {
  unsigned rank;
  unsigned size;     /* zero unless this process is one of several ranks */
  bool has_terminal; /* its step is one of `srun --pty` */
  bool has_one_host;
  char *name, *folder;
};

enum job_duty { JOB_NO_DUTY, JOB_MERGE_WHOLE, JOB_MERGE_PART };

struct job job_from_environment(void);

/* Finds or makes the folder in PARENT for the ranks whose profile goes to PROFILE_FOLDER. Returns
 * zero or an errno. */
int job_join(struct job *job, const char *parent, const char *profile_folder);
/* Says that this rank's command has ended, and how. */
void job_leave(const struct job *job, const struct run_facts *facts);

/* True for just one of the ranks that ask about this deed. */
bool job_is_first_to(const struct job *job, const char *deed);

/* If some ranks have not come to the folder, and all that came have ended, gives one of them their
 * number, and a duty. Otherwise zero. The rest may be late, be on hosts that lack the folder, or
 * not be profiled at all. */
unsigned job_take_short_duty(const struct job *job);
/* Ends that duty by moving what the folder holds to the job's folder in PARENT. Returns zero or an
 * errno, and then the job keeps its folder. */
int job_move(struct job *job, const char *parent);

/* The last rank to leave merges the whole. One that has failed, or `is_last_here`, waits a moment
 * for that, and else merges what there is. A duty must be ended. */
enum job_duty job_take_duty(const struct job *job, bool has_failed, bool is_last_here);
void job_end_duty(const struct job *job);

/* Gives FACTS the ending of the first rank that failed, if one has. */
void job_read_ending(const struct job *job, struct run_facts *facts);

#endif
