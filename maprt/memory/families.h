/* One array of clean or uninstrumented code may have many contexts, one for each path that leads to
 * its allocation. Which they are is known only afterwards, so the peak is kept for each family that
 * might be it. */
#ifndef PARLANCE_MAPRT_MEMORY_FAMILIES_H
#define PARLANCE_MAPRT_MEMORY_FAMILIES_H

#include "maprt/segment/segment.h"

/* The narrowest family of an origin; zero if it has none. The tables must be locked. */
uint32_t family_of_origin(uint32_t origin);
/* A member has gone from `before` live bytes to `now`. What it had on the way is left out, since
 * the others may have had less at that moment. */
void family_change(uint32_t family, uint64_t before, uint64_t now);
/* Writes the families to a child's new segment. */
void families_rewrite(void);

#endif
