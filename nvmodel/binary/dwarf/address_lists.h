/* The lists that say over which code an entry lies, or where a variable is over each stretch. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_ADDRESS_LISTS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_ADDRESS_LISTS_H

#include "nvmodel/binary/dwarf/debug_units.h"

enum list_kind { LIST_OF_RANGES, LIST_OF_LOCATIONS };

struct list_item {
  uint64_t begin, end;
  struct cursor expression; /* of a location */
};

/* Returns the `struct list_item` of the list that an attribute's value leads to. */
GArray *address_list_read(const struct debug_unit *unit, struct form_value value,
                          enum list_kind kind);

#endif
