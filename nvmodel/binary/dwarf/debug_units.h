/* All the DWARF units of one binary, in whichever files they are, and the references among them. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_DEBUG_UNITS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_DEBUG_UNITS_H

#include "nvmodel/binary/dwarf/debug_sections.h"
#include "nvmodel/binary/dwarf/forms.h"

#include <libdwarf.h>

/* An entry's offset is its place in its unit, with the unit's number above these bits. */
enum { UNIT_OFFSET_BITS = 40 };

struct dwarf_file {
  struct debug_sections sections;
  GArray *units;              /* struct unit_place, of those in `.debug_info` */
  GHashTable *by_id;          /* its type units and split units */
  struct dwarf_file *package; /* that it is a share of */
};

struct unit_place {
  uint64_t start;
  struct debug_unit *unit;
};

struct debug_unit {
  struct debug_units *all;
  struct dwarf_file *file;
  struct cursor content; /* from the start of its header */
  unsigned version;
  struct form_sizes sizes;
  Dwarf_Off root, type; /* only a type unit has a type */
  uint64_t id;          /* its type's signature, or what a split unit shares with its skeleton */
  struct debug_unit *skeleton;
  struct libdwarf_object *object;
  bool has_read_root; /* which the rest is from */
  unsigned language;
  uint64_t base_address, addresses, strings, range_lists, location_lists;
};

struct debug_units {
  GPtrArray *files, *units;
  struct dwarf_file *own, *common; /* the second is NULL unless dwz made one */
};

/* `common` may be NULL. */
struct debug_units *debug_units_new(const struct elf_file *file, const struct elf_file *common);
void debug_units_free(struct debug_units *all);
/* Takes the sections over. A package's units are added only as they are asked for. */
struct dwarf_file *debug_units_add_file(struct debug_units *all, struct debug_sections sections);
/* A split unit, for DEBUG_CU_INDEX, or else a type unit. NULL if the file has none of that id. */
struct debug_unit *debug_units_find(struct debug_units *all, struct dwarf_file *file,
                                    enum debug_section index, uint64_t id);
/* The unit of an entry, with its root read; NULL if there is none. */
struct debug_unit *debug_unit_of(struct debug_units *all, Dwarf_Off entry);

/* For dwarf_dealloc_die(); NULL if it cannot be read. */
Dwarf_Die debug_unit_die(struct debug_unit *unit, Dwarf_Off entry);
Dwarf_Off debug_unit_offset(const struct debug_unit *unit, Dwarf_Die die);
/* NULL after the last. */
Dwarf_Die debug_unit_sibling(const struct debug_unit *unit, Dwarf_Die die);
/* Frees what libdwarf holds for it, until it is read again. */
void debug_unit_unload(struct debug_unit *unit);

struct form_value debug_unit_attribute(const struct debug_unit *unit, Dwarf_Die die,
                                       Dwarf_Attribute attribute);
/* The entry's own attribute of that name. */
struct form_value debug_unit_value(struct debug_unit *unit, Dwarf_Off entry, Dwarf_Half name);

/* These give NULL or zero for a value of another class. Strings live as long as the units. */
const char *debug_unit_string(const struct debug_unit *unit, struct form_value value);
uint64_t debug_unit_address(const struct debug_unit *unit, struct form_value value);
Dwarf_Off debug_unit_reference(const struct debug_unit *unit, struct form_value value);

#endif
