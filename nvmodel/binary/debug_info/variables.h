/* The variables of one binary: those in scope at a call, and those at fixed addresses. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_VARIABLES_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_VARIABLES_H

#include "nvmodel/binary/debug_info/debug_info.h"
#include "nvmodel/binary/debug_info/types.h"

enum { NOT_A_PARAMETER = -1 };

struct variable {
  uint64_t address;   /* zero unless it is fixed */
  struct entry entry; /* has a name */
  Dwarf_Off function; /* that a variable with a fixed address is local to */
  int parameter;      /* its place among the arguments that the source passes */
};

struct scoped_variable {
  struct variable variable;
  GArray *ranges; /* of its block; NULL if that is the whole function */
};

struct variables {
  struct debug_info *info;
  struct debug_units *dwarf;
  struct types *types;
  GHashTable *by_unit;     /* GArrays of the struct variable outside functions, or static in them */
  GHashTable *by_function; /* GArrays of struct scoped_variable, by a frame's entry */
  GHashTable *by_scope;    /* those in scope, by frame and address */
  GHashTable *by_address;  /* the list that has a variable there */
  GHashTable *common_blocks; /* their entries, by symbol */
};

struct variables *variables_new(struct debug_info *info);
void variables_free(struct variables *variables);

/* Returns all the `struct scoped_variable` of a frame's function. */
const GArray *variables_of_frame(struct variables *variables, const struct debug_frame *frame);
bool variable_is_in_scope(const struct scoped_variable *scoped, uint64_t address);
/* Returns the `struct variable` of a frame that are in scope at the address, innermost last. */
const GArray *variables_in_frame(struct variables *variables, const struct debug_frame *frame,
                                 uint64_t address);
/* Those outside its functions, and those that are static in them. */
const GArray *variables_of_unit(struct variables *variables, Dwarf_Off unit);
/* These return NULL if there is none. */
const struct variable *variables_find(const GArray *list, const char *name);
const struct variable *variables_global(struct variables *variables,
                                        const struct debug_frame *frame, const char *name);
const struct variable *variables_covering(struct variables *variables, Dwarf_Off unit,
                                          uint64_t address);
/* Returns the `struct variable` in a symbol's bytes, by address: several for a common block. */
GArray *variables_within(struct variables *variables, const char *symbol, uint64_t address,
                         uint64_t size);

const struct type *variable_type(const struct variables *variables,
                                 const struct variable *variable);

#endif
