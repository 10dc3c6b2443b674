/* All the DWARF units of one binary, in whichever files they are, and the references among them. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_DEBUG_UNITS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_DEBUG_UNITS_H

#include "nvmodel/binary/dwarf/abbreviations.h"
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
  struct abbreviations abbreviations;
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

/* An entry as it is stored. It has no tag if it cannot be read, or ends a list of siblings. */
struct die {
  struct debug_unit *unit;
  Dwarf_Off offset;
  struct abbreviation shape;
  struct cursor values;
};

struct die debug_unit_die(struct debug_unit *unit, Dwarf_Off entry);
/* False after the last, and then the entry is used up. */
bool die_take_attribute(struct die *die, uint64_t *name, struct form_value *value);
/* These are for an entry that has a tag, and of which no attribute has been taken. */
struct die die_first_child(struct die die);
struct die die_sibling(struct die die);

/* The entry's own attribute of that name. */
struct form_value debug_unit_value(struct debug_unit *unit, Dwarf_Off entry, Dwarf_Half wanted);

/* These give NULL or zero for a value of another class. Strings live as long as the units. */
const char *debug_unit_string(const struct debug_unit *unit, struct form_value value);
uint64_t debug_unit_address(const struct debug_unit *unit, struct form_value value);
Dwarf_Off debug_unit_reference(const struct debug_unit *unit, struct form_value value);

#endif
