/* Gives libdwarf sections that are in memory, so that it need not know where they came from. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_LIBDWARF_OBJECT_H
#define PARLANCE_NVMODEL_BINARY_DWARF_LIBDWARF_OBJECT_H

#include "nvmodel/binary/elf/cursor.h"

#include <libdwarf.h>

enum { MAX_OBJECT_SECTIONS = 6 };

struct object_section {
  const char *name;
  struct cursor content; /* which must outlive the object */
  uint64_t address;
};

struct libdwarf_object {
  Dwarf_Debug dwarf; /* Errors in calls on it only make them fail. */
  Dwarf_Obj_Access_Interface access;
  unsigned count;
  struct object_section sections[1 + MAX_OBJECT_SECTIONS];
};

/* NULL on failure. */
struct libdwarf_object *libdwarf_object_new(const struct object_section *sections, unsigned count);
void libdwarf_object_free(struct libdwarf_object *object);

#endif
