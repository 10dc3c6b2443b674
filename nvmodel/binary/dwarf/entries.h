/* DWARF entries by their offsets, with the attributes that they leave to their origins. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_ENTRIES_H
#define PARLANCE_NVMODEL_BINARY_DWARF_ENTRIES_H

#include "nvmodel/binary/dwarf/debug_units.h"

#include <dwarf.h>

/* What is absent is zero or NULL. Strings live as long as the units. */
struct entry {
  Dwarf_Off offset;
  Dwarf_Off origin; /* the last entry that it refers to for its name, or else itself */
  Dwarf_Off unit;   /* whose table numbers `file` */
  Dwarf_Off type;
  Dwarf_Half tag;
  const char *name, *symbol;
  uint64_t file, line, column, size, member_offset;
  uint64_t count; /* of a dimension, if it is constant */
  bool counts_from_default, is_artificial, is_declaration, is_external;
  bool has_descriptor, is_bit_field, is_main_program;
};

/* Has no tag if it cannot be read. A type that stands for a type unit gives that unit's entry. */
struct entry entry_at(struct debug_units *dwarf, Dwarf_Off offset);

struct child {
  Dwarf_Off offset;
  Dwarf_Half tag;
};

/* Returns `struct child`. Offsets rise, even in damaged DWARF, so that walks end. */
GArray *entry_children(struct debug_units *dwarf, Dwarf_Off parent);

/* These read an attribute of the entry itself, and give zero if it has none. */
uint64_t entry_number(struct debug_units *dwarf, Dwarf_Off entry, Dwarf_Half name);
Dwarf_Off entry_reference(struct debug_units *dwarf, Dwarf_Off entry, Dwarf_Half name);

#endif
