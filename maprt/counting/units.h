/* Opens the slots of instrumented units. One caller at a time. */
#ifndef PARLANCE_MAPRT_COUNTING_UNITS_H
#define PARLANCE_MAPRT_COUNTING_UNITS_H

#include "format/probes.h"
#include "maprt/os/system.h"

/* Lists it and its static arrays in the segment, and returns the id of its first slot, or zero.
 * `unit` may be a copy of the one at `address`. */
uint32_t unit_list(const struct __parlance_unit *unit, uintptr_t address, uint32_t module);
/* Does that, and gives its slots and checks their ids. False if it has them already, or is of
 * another version. */
bool unit_number(struct __parlance_unit *unit, uint32_t module);
/* After its checks, which the probe of an open slot may need. */
void unit_open(struct __parlance_unit *unit, uint32_t module);
extern HIDDEN uint32_t unit_count;

static FAST_PATH bool units_exist(void) { return unit_count > 0; }

/* Whether this is memory that only probes read. */
bool units_hold(uintptr_t address);
/* Writes the units to a child's new segment. */
void units_rewrite(void);

#endif
