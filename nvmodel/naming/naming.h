/* Which array each context of a process is. */
#ifndef PARLANCE_NVMODEL_NAMING_NAMING_H
#define PARLANCE_NVMODEL_NAMING_NAMING_H

#include "nvmodel/process/process.h"

struct naming;

/* Names all the contexts, and adds their lives to `sizes`. */
struct naming *naming_new(const struct process *process, GHashTable *sizes);
void naming_free(struct naming *naming);

/* These return NULL for memory that is no array. */
struct array *naming_context(const struct naming *naming, uint32_t context);
struct array *naming_site(const struct naming *naming, const struct unit *unit,
                          const struct table_site *site, uint32_t context);

#endif
