/* The names of heap arrays that uninstrumented code allocates. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_HEAP_NAMES_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_HEAP_NAMES_H

#include "nvmodel/process/process.h"

/* `origin` has an address. If no name is sure, the name is NULL, and the position is the outermost
 * call that the memory is known to reach. */
struct heap_name uninstrumented_heap_name(const struct process *process, const struct node *origin);
/* For memory without a name, such as `(allocated at f.c:12)`. The caller frees it. */
char *uninstrumented_heap_label(const struct process *process, const struct node *origin,
                                struct position at);

/* Writes members and elements as the source's language does. */
void heap_name_spell(struct heap_name *found, const char *source_path);
/* `type` may have dimensions of its own. */
void heap_name_set_element(struct heap_name *found, const struct process *process,
                           const struct type *type);

#endif
