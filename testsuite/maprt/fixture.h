/* The runtime's tables inside a test program, with no adaptor and no file. */
#ifndef PARLANCE_TESTSUITE_MAPRT_FIXTURE_H
#define PARLANCE_TESTSUITE_MAPRT_FIXTURE_H

#include "format/probes.h"
#include "testsuite/maprt/reading.h"

int begin_runtime(void **state);
uint32_t new_slot(unsigned long traits);
struct __parlance_slot open_slot(unsigned long traits);
/* Does what an instrumented function does before a call. */
void call_at(unsigned depth, uint32_t slot);

#endif
