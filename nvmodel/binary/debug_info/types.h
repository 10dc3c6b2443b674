/* The types of one binary's variables, read from DWARF as they are asked for. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_TYPES_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_TYPES_H

#include "nvmodel/binary/dwarf/entries.h"

enum type_kind {
  TYPE_UNKNOWN, /* or void */
  TYPE_SCALAR,
  TYPE_POINTER,
  TYPE_REFERENCE,
  TYPE_ARRAY,
  TYPE_RECORD,
  TYPE_CONTAINER, /* of the C++ library, or a Fortran descriptor: it owns memory elsewhere */
};

struct type {
  struct types *types;
  enum type_kind kind;
  const char *name; /* never NULL */
  uint64_t size;
  uint64_t row_length; /* of an array of several dimensions */
  unsigned rank;
  bool is_fortran, is_union;
  Dwarf_Off entry, target;
  GArray *members; /* NULL until they are read */
};

struct type_member {
  const char *name;
  uint64_t offset;
  const struct type *type;
  Dwarf_Off entry;
};

struct types *types_new(struct debug_units *dwarf);
void types_free(struct types *types);

/* None of these returns NULL: what is not known has the kind TYPE_UNKNOWN. */
const struct type *type_at(struct types *types, Dwarf_Off entry);
/* What it points to, refers to or holds. */
const struct type *type_target(const struct type *type);
/* Past a reference. */
const struct type *type_referred(const struct type *type);
/* Past all the dimensions of an array. */
const struct type *type_element(const struct type *type);
/* A path is like `.cells[].mass`, and passes through pointers. */
const struct type *type_along(const struct type *type, const char *path);
/* Returns `struct type_member`, with those of base classes; none unless it is a record. */
const GArray *type_members(const struct type *type);

/* These return NULL if there is none. */
const struct type_member *type_member_named(const struct type *type, const char *name);
const struct type_member *type_member_at(const struct type *type, uint64_t offset);
/* The pointer or container that lies at an offset, whose path is appended; else NULL. */
const struct type *type_holder_at(const struct type *type, uint64_t offset, GString *path);

#endif
