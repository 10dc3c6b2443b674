/* Follows the executable and its libraries as they come and go. */
#ifndef PARLANCE_MAPRT_PROCESS_MODULES_H
#define PARLANCE_MAPRT_PROCESS_MODULES_H

#include "format/segment.h"

#include <link.h>

/* Records new modules and opens their units. All must be relocated, as they are by the time that
 * the loader runs the first of their initialisers. */
void modules_discover(void);
void modules_forget_unloaded(void);
/* Visits the modules that have gone since `*seen`, which starts at zero, with no `info`; and then
 * those that have come. It holds the loader's lock. */
typedef void module_visitor(const struct segment_module *entry, const struct dl_phdr_info *info);
void modules_visit_changes(uint32_t *seen, module_visitor *visitor);
/* Writes the modules to a child's new segment. */
void modules_rewrite(void);

#endif
