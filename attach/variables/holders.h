/* A holder is a variable, or a way from one through members and elements. The memory that it leads
 * to is one array. */
#ifndef PARLANCE_ATTACH_VARIABLES_HOLDERS_H
#define PARLANCE_ATTACH_VARIABLES_HOLDERS_H

#include "format/segment.h"
#include "nvmodel/binary/debug_info/variables.h"

struct holder {
  struct holder *parent; /* NULL for a variable */
  const char *step;      /* a variable's or member's name; NULL for an element */
  const struct type *type;
  uint64_t place; /* of a variable, as NAME_VARIABLE has it */
  unsigned line;
  bool is_parameter;
  bool may_be_copy; /* gcc gives a parallel region a variable for each of those that it shares */
  GHashTable *children;
  uint16_t context;
  uint64_t latest_begin, latest_size; /* of a block that it was seen to have */
  uint64_t blocks, bytes, largest;    /* that the latest search of all variables found */
};

/* `module` tells apart the variables of different binaries. */
struct holder *holder_of_variable(const struct variables *module, const struct variable *variable,
                                  uint64_t place);
/* `step` is NULL for an element. A list's links lead back to the holder of its first node. */
struct holder *holder_within(struct holder *parent, const char *step, const struct type *type);
uint32_t holder_context(struct holder *holder, enum context_kind kind);

/* Whether a value of the type may lead to other memory. */
bool type_has_pointers(const struct type *type);

#endif
