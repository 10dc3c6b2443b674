/* The pointers that variables hold themselves: globals, and those in a stack's frames. */
#ifndef PARLANCE_ATTACH_VARIABLES_ROOTS_H
#define PARLANCE_ATTACH_VARIABLES_ROOTS_H

#include "attach/stacks/stacks.h"
#include "attach/variables/holders.h"

/* The frame of the variable from which a pointer was reached. All zeroes for a global. */
struct origin {
  uint64_t base, function;
  unsigned order; /* outer functions and earlier declarations come first */
};

struct pointer {
  uint64_t value;
  uint64_t cell; /* where it is kept; zero for a register */
  struct holder *holder;
  struct origin origin;
  uint64_t size; /* of an array that is on the stack; else zero */
  /* Of a container's words, the one that leads to its elements, which end at `end` if that is
   * known. */
  bool leads_to_elements;
  uint64_t end;
};

/* Both return `struct pointer`, in the order of their origins. The stack keeps its list. */
const GArray *roots_of_stack(struct stack *stack);
GArray *roots_of_globals(void);

/* Appends those that lie in an object of the holder's type. */
void pointers_in_object(GArray *pointers, struct holder *holder, const struct type *type,
                        uint64_t address, struct origin origin);

#endif
