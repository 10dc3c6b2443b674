/* The addresses that DWARF entries cover. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_CODE_RANGES_H
#define PARLANCE_NVMODEL_BINARY_DWARF_CODE_RANGES_H

#include "nvmodel/binary/dwarf/debug_units.h"

struct code_range {
  uint64_t begin, end;
  unsigned owner; /* the caller's number for the entry */
};

/* Appends the entry's ranges, and says whether it has any. */
bool code_ranges_add(GArray *ranges, struct debug_units *dwarf, Dwarf_Off entry, unsigned owner);
/* To be called once all are added, outer entries before those inside them. */
void code_ranges_sort(GArray *ranges);
/* The innermost range that holds the address, or NULL. */
const struct code_range *code_ranges_find(GArray *ranges, uint64_t address);

#endif
