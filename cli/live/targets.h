/* The processes of a run that can be steered now, as their segments describe them. */
#ifndef PARLANCE_CLI_LIVE_TARGETS_H
#define PARLANCE_CLI_LIVE_TARGETS_H

#include "nvmodel/segments/segment_file.h"

/* Of struct segment_file, without records, by rank and age. It frees them. Shells and launchers are
 * left out if any other process is there, since they sleep, and so never answer. */
GPtrArray *targets_read(const char *folder);

const struct segment_steering *targets_state(const struct segment_file *target);
/* NULL unless it is exposed now. */
const struct segment_parameter *targets_parameter(const struct segment_file *target,
                                                  const char *name);
bool targets_has_openmp(const struct segment_file *target);

#endif
