/* DWARF entries by their offsets, with the attributes that they leave to their origins. */
#ifndef PARLANCE_NVMODEL_BINARY_ENTRIES_H
#define PARLANCE_NVMODEL_BINARY_ENTRIES_H

#include <dwarf.h>
#include <glib.h>
#include <libdwarf.h>
#include <stdbool.h>
#include <stdint.h>

/* What is absent is zero or NULL. Strings live as long as the Dwarf_Debug. */
struct entry {
  Dwarf_Off offset;
  Dwarf_Off origin; /* the last entry that it refers to for its name, or else itself */
  Dwarf_Off unit;   /* whose table numbers `file` */
  Dwarf_Off type;
  Dwarf_Half tag;
  const char *name, *symbol;
  uint64_t file, line, size, member_offset;
  uint64_t count; /* of a dimension, if it is constant */
  bool counts_from_default, is_artificial, is_declaration, is_external;
  bool has_descriptor, is_bit_field, is_main_program;
};

/* Has no tag if it cannot be read. */
struct entry entry_at(Dwarf_Debug dwarf, Dwarf_Off offset);

struct child {
  Dwarf_Off offset;
  Dwarf_Half tag;
};

/* Returns `struct child`. Offsets rise, even in damaged DWARF, so that walks end. */
GArray *entry_children(Dwarf_Debug dwarf, Dwarf_Off parent);

/* A constant of the entry itself; zero if it has none. */
uint64_t entry_number(Dwarf_Die entry, Dwarf_Half name);

#endif
