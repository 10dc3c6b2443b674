/* The addresses that DWARF entries cover. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_RANGES_H
#define PARLANCE_NVMODEL_BINARY_CODE_RANGES_H

#include <glib.h>
#include <libdwarf.h>
#include <stdbool.h>
#include <stdint.h>

struct code_range {
  uint64_t begin, end;
  unsigned owner; /* the caller's number for the entry */
};

/* Appends the entry's ranges, and says whether it has any. `base` is its unit's low address. */
bool code_ranges_add(GArray *ranges, Dwarf_Debug dwarf, Dwarf_Die entry, uint64_t base,
                     unsigned owner);
/* To be called once all are added, outer entries before those inside them. */
void code_ranges_sort(GArray *ranges);
/* The innermost range that holds the address, or NULL. */
const struct code_range *code_ranges_find(GArray *ranges, uint64_t address);

#endif
