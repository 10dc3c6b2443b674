/* Which of the functions that a process's units call have no probes, and how far those can reach.
 */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_LINKS_H
#define PARLANCE_NVMODEL_ATTRIBUTION_LINKS_H

#include "nvmodel/attribution/module.h"

struct links {
  GHashTable *probed_callees; /* names of which every function that is called has probes */
  /* Code that may come by any array whose address escapes, and any code at all from outside the
   * standard libraries. Each is the alphabetically first of its kind, or NULL. */
  const char *far_reaching, *foreign;
};

/* `modules` are the process's, as `struct module`. The names point into their tables. */
struct links links_resolve(const GPtrArray *modules);
void links_clear(struct links *links);

#endif
