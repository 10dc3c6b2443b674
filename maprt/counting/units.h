/* Opens the slots of instrumented units. One caller at a time. */
#ifndef PARLANCE_MAPRT_COUNTING_UNITS_H
#define PARLANCE_MAPRT_COUNTING_UNITS_H

#include "format/probes.h"
#include "maprt/os/system.h"

/* Does nothing to a unit that is open already, or of another version. */
void unit_open(struct __parlance_unit *unit, uint32_t module);
extern HIDDEN uint32_t unit_count;

static FAST_PATH bool units_exist(void) { return unit_count > 0; }

/* Whether this is memory that only probes read. */
bool units_hold(uintptr_t address);
/* Writes the units to a child's new segment. */
void units_rewrite(void);

#endif
