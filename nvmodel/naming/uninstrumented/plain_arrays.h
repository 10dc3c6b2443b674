/* The arrays of code that was never instrumented. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_PLAIN_ARRAYS_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_PLAIN_ARRAYS_H

#include "nvmodel/binary/debug_info/types.h"
#include "nvmodel/naming/flows.h"

/* `origin` has an address. If no name is sure, the name is NULL, and the position is the outermost
 * call that the memory is known to reach. */
struct heap_name plain_heap_name(const struct process *process, const struct node *origin);
/* For memory without a name, such as `(allocated at f.c:12)`. The caller frees it. */
char *plain_heap_label(const struct process *process, const struct node *origin,
                       struct position at);

/* An array that is a symbol, or a part of one: a member of a struct or of a common block. */
struct static_part {
  uint64_t offset, size;
  struct array *array;
};

/* Returns `struct static_part`. A part that it has returned may be asked for as a symbol. */
GArray *plain_static_parts(const struct process *process, const struct segment_address *symbol);

/* Makes a record's members known to the profile. */
void plain_add_layout(struct arrays *arrays, const struct type *type);

#endif
