/* Has a temporary folder removed, however this process ends. */
#ifndef PARLANCE_CLI_SYSTEM_SWEEPER_H
#define PARLANCE_CLI_SYSTEM_SWEEPER_H

#include <sys/types.h>

struct sweeper {
  pid_t pid; /* not positive if there is none */
  int lifeline;
};

/* It forks, and so must precede any thread. Returns zero or an errno. */
int sweeper_start(struct sweeper *sweeper, const char *folder);

/* Removes the folder before it returns. */
void sweeper_finish(struct sweeper *sweeper);

#endif
