/* One unit's table in `.debug_abbrev`, which says what its entries consist of. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_ABBREVIATIONS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_ABBREVIATIONS_H

#include "nvmodel/binary/elf/cursor.h"

struct abbreviations {
  struct cursor unread;
  GHashTable *by_code; /* where each declaration starts; NULL until one is asked for */
};

struct abbreviation {
  unsigned tag; /* zero if there is none of that code */
  bool has_children;
  struct cursor attributes;
};

struct attribute_form {
  uint64_t name, form;
  uint64_t constant; /* of DW_FORM_implicit_const */
};

struct abbreviation abbreviations_find(struct abbreviations *table, uint64_t code);
void abbreviations_clear(struct abbreviations *table);

/* False after the last. */
bool attribute_form_take(struct cursor *attributes, struct attribute_form *attribute);

#endif
