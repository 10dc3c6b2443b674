/* The names of arrays that are older than `parlance attach`, which has followed variables to them.
 */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_FOUND_NAMES_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_FOUND_NAMES_H

#include "nvmodel/process/process.h"

/* Takes the id of a NAME_VARIABLE. The position is that of the variable's declaration. */
struct heap_name found_name(const struct process *process, uint32_t name_id);

#endif
