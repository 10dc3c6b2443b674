/* Tells the user's modules from the system's, and makes them known to the unwinder. */
#ifndef PARLANCE_MAPRT_UNINSTRUMENTED_OWNERS_H
#define PARLANCE_MAPRT_UNINSTRUMENTED_OWNERS_H

#include "format/segment.h"
#include "maprt/elf/dynamic.h"

/* After its units are open. It also makes arrays of the module's static data. One caller at a time.
 */
void owners_add_module(const struct segment_module *entry, const struct dl_phdr_info *info,
                       bool has_units);

#endif
