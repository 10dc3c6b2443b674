/* `parlance run --search`: a process beside the program that steers it by the diagnosis. */
#ifndef PARLANCE_CLI_LAUNCH_SEARCHER_H
#define PARLANCE_CLI_LAUNCH_SEARCHER_H

#include "nvmodel/merge/merge.h"

#include <sys/types.h>

struct searcher {
  pid_t pid; /* zero if there is none */
  int lifeline;
};

/* The run must start coarse. Signals must be held, so that the user's never reach the searcher. */
struct searcher searcher_start(const char *segment_folder, const struct run_facts *facts);

/* Has it take a last look, which the merge needs for scaling counts, and waits for that. */
void searcher_stop(struct searcher *searcher);

#endif
