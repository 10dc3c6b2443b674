/* Keeps a compiler cache that calls the wrapper from serving objects of other settings. */
#ifndef PARLANCE_WRAPPER_CACHE_H
#define PARLANCE_WRAPPER_CACHE_H

#include "instrumenter/wrapper/steps/job.h"

/* Returns whether the job's command came from a cache and has been dealt with. STATUS is then the
 * one to exit with. */
bool cache_answer(const struct job *job, int *status);

#endif
