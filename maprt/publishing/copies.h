/* Makes the copies of format/copies.h. */
#ifndef PARLANCE_MAPRT_PUBLISHING_COPIES_H
#define PARLANCE_MAPRT_PUBLISHING_COPIES_H

#include "format/segment.h"

/* Unless the run has one, or no more room for it. Safe in a signal handler. */
void copies_keep(const struct segment_module *module);

#endif
