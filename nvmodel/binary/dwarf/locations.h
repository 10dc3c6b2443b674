/* Where DWARF says that a variable is, in the few forms that can hold a pointer. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_LOCATIONS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_LOCATIONS_H

#include "nvmodel/binary/dwarf/entries.h"

/* The bases that are not DWARF's numbers for registers. */
enum { BASE_ABSOLUTE = -1, BASE_FRAME = -2, BASE_CFA = -3 };

/* A variable, or one piece of it, over a range of code. */
struct location {
  uint64_t begin, end;
  uint64_t piece_offset, piece_size; /* the size is zero for the whole */
  int base;
  int64_t offset;
  bool is_value;    /* base plus offset is its value, not its address */
  bool is_indirect; /* its address is stored at base plus offset */
};

/* Returns `struct location`, for DW_AT_location or DW_AT_frame_base. */
GArray *locations_of(struct debug_units *dwarf, Dwarf_Off entry, Dwarf_Half attribute);
/* Zero unless the entry is always at one address. */
uint64_t location_fixed(struct debug_units *dwarf, Dwarf_Off entry);

#endif
