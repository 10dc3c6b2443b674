/* The static arrays of uninstrumented code. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_STATIC_NAMES_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_STATIC_NAMES_H

#include "nvmodel/process/process.h"

/* An array that is a symbol, or a part of one: a member of a struct or of a common block. */
struct static_array {
  uint64_t offset, size;
  struct array *array;
};

/* Returns the `struct static_array` in a symbol's bytes. One that it has returned may be asked for
 * as a symbol. */
GArray *static_arrays_in(const struct process *process, uint64_t address, uint64_t size);

/* Of one with a fixed address. */
struct position position_of_variable(struct module *module, const struct variable *variable);

/* Makes a record's members known to the profile. */
void add_layout_of_type(struct arrays *arrays, const struct type *type);

#endif
