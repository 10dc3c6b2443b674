/* Answers the checks, which choose between the clean and the probed copy of some code. */
#ifndef PARLANCE_MAPRT_CHECKS_CHECKS_H
#define PARLANCE_MAPRT_CHECKS_CHECKS_H

#include "maprt/thread/thread.h"

/* For a unit that has just been numbered. */
void checks_open(struct __parlance_unit *unit);

unsigned long check_portable(unsigned long address, unsigned long value);
void check_preserving(void);
/* See format/probes.h. The last three say where the check is. */
unsigned long check_serve(unsigned long address, unsigned long value, uintptr_t instruction,
                          uintptr_t stack_pointer, uintptr_t frame_pointer);

#endif
