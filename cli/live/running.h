/* Finds this user's runs that are still going, on this host. */
#ifndef PARLANCE_CLI_LIVE_RUNNING_H
#define PARLANCE_CLI_LIVE_RUNNING_H

#include "nvmodel/merge/merge.h"

#include <glib.h>

struct running {
  int pid;              /* of `parlance run`; of the first rank's, if each rank has its own */
  char *segment_folder; /* all three paths are absolute */
  char *profile;        /* that it is going to write */
  char *working_folder;
  struct run_facts facts; /* `is_running` is set */
};

/* For `parlance run`: makes it one that the functions below find, until it withdraws or ends. */
void running_announce(const char *segment_folder, const char *profile,
                      const struct run_facts *facts);
void running_withdraw(void);
/* Has the notice outlast this process, as it would if the process were killed. */
void running_abandon(void);

enum running_state { RUN_UNKNOWN, RUN_GONE, RUN_ELSEWHERE, RUN_GOING };

/* What the notices in a segment folder say: that there is none, that their processes are gone, that
 * one is on another host, or that one is going. Unless there is none, sets `*run`. */
enum running_state running_state_of(const char *segment_folder, struct running **run);

/* The run that is going to write PATH; else NULL. */
struct running *running_of_profile(const char *path);
/* The newest run that was started in the current folder, or writes to it; else NULL. */
struct running *running_here(void);

/* WORD is a PID, or the name of the profile to come, or NULL for the only run in this folder, or
 * else of this user. Dies with one line if that gives no run. */
struct running *running_choose(const char *word);

/* Zero if the word is no PID. */
int running_parse_pid(const char *word);

bool running_is_going(const struct running *run);

/* Merges what the segments hold now. It only reads them, so the program never waits for it. On
 * failure, `*error` is one line, for the caller to free(). */
bool running_merge(const struct running *run, const char *profile_path, char **error);

void running_free(struct running *run);
typedef struct running Running;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Running, running_free)

#endif
