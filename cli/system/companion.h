/* A child process that works beside this one, and notices however this one ends. */
#ifndef PARLANCE_CLI_SYSTEM_COMPANION_H
#define PARLANCE_CLI_SYSTEM_COMPANION_H

#include <sys/types.h>

struct companion {
  pid_t pid; /* not positive if there is none */
  int lifeline;
};

/* Returns as fork() does, and must precede any thread. The child's only open file is its standard
 * input, which ends when it is to finish. */
pid_t companion_fork(struct companion *companion);

/* Starts one that removes FOLDER as it finishes. Returns zero or an errno. */
int companion_start_sweeper(struct companion *sweeper, const char *folder);

/* Has it finish, and waits for that. */
void companion_finish(struct companion *companion);

#endif
