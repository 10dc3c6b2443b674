/* Tells the user's modules from the system's, and makes them known to the unwinder. */
#ifndef PARLANCE_MAPRT_UNINSTRUMENTED_OWNERS_H
#define PARLANCE_MAPRT_UNINSTRUMENTED_OWNERS_H

#include "format/segment.h"
#include "maprt/elf/dynamic.h"
#include "maprt/unwind/code.h"

/* After its units are listed: makes arrays of the module's static data, and says whose its code is.
 * One caller at a time. */
enum code_owner owners_add_data(const struct segment_module *entry, bool has_units);
/* Does that, and tells the unwinder. */
void owners_add_module(const struct segment_module *entry, const struct dl_phdr_info *info,
                       bool has_units);

#endif
