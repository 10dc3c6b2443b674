/* Gives libdwarf a section that is in memory, so that it need not know where it came from. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_LIBDWARF_OBJECT_H
#define PARLANCE_NVMODEL_BINARY_DWARF_LIBDWARF_OBJECT_H

#include "nvmodel/binary/elf/cursor.h"

#include <libdwarf.h>

struct object_section {
  const char *name;
  struct cursor content; /* which must outlive the object */
  uint64_t address;
};

struct libdwarf_object {
  Dwarf_Debug dwarf; /* Errors in calls on it only make them fail. */
  Dwarf_Obj_Access_Interface access;
  struct object_section sections[2]; /* As in ELF, the first stands for none. */
};

/* NULL on failure. */
struct libdwarf_object *libdwarf_object_new(struct object_section section);
void libdwarf_object_free(struct libdwarf_object *object);

#endif
