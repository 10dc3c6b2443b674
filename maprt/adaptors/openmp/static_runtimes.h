/* OpenMP runtimes that are linked statically into a module. */
#ifndef PARLANCE_MAPRT_ADAPTORS_OPENMP_STATIC_RUNTIMES_H
#define PARLANCE_MAPRT_ADAPTORS_OPENMP_STATIC_RUNTIMES_H

#include "format/segment.h"
#include "maprt/elf/dynamic.h"

/* Returns whether the module has one. It is then added, and the calls of it go to the wrappers if
 * they can be found. None of the module's code may have run. */
bool openmp_add_static(const struct segment_module *entry, const struct dynamic *module);

#endif
