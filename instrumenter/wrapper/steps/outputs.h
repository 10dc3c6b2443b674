/* Replaces the outputs of the user's command, once that has succeeded. */
#ifndef PARLANCE_WRAPPER_STEPS_OUTPUTS_H
#define PARLANCE_WRAPPER_STEPS_OUTPUTS_H

#include "instrumenter/wrapper/steps/job.h"

/* Afterwards each output holds, for each of its units, instrumented code or plain code and the
 * reason. False only if a plain output was overwritten and could not be made again. */
bool outputs_replace(const struct job *job);

void outputs_remove(const struct job *job);

#endif
