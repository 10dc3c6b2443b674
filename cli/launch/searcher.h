/* `parlance run --search`: a process beside the program that steers it by the diagnosis. */
#ifndef PARLANCE_CLI_LAUNCH_SEARCHER_H
#define PARLANCE_CLI_LAUNCH_SEARCHER_H

#include "cli/system/companion.h"
#include "nvmodel/merge/merge.h"

/* The run must start coarse. Signals must be held, so that the user's never reach the searcher. As
 * it finishes, it takes a last look, which the merge needs for scaling counts. */
void searcher_start(struct companion *searcher, const char *segment_folder,
                    const struct run_facts *facts);

#endif
