/* The calls on the way to an allocator, and what is read of them to name its memory. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_CALL_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_CALL_H

#include "nvmodel/modules/module.h"
#include "nvmodel/source/tokens.h"

/* One call on the way to an allocator. An inlined call has the address of the call inside it. */
struct call {
  struct module *module; /* has debug information */
  uint64_t address;      /* that it returns to, as the file has it */
  struct debug_frame frame;
  struct position at; /* has no scope unless the function is the user's */
  bool is_inlined;    /* its function is, into that of the next call */
};

/* NULL if the source cannot be read. */
const struct tokens *call_tokens(const struct call *call);
/* Returns `struct variable`. */
const GArray *call_variables(const struct call *call);

/* Where the source or the code says that memory is kept. Calls are counted from the allocator
 * outwards. */
struct inferred_name {
  char *name;                 /* NULL if it is unsure; the caller frees it */
  const struct type *element; /* NULL if unknown */
  unsigned owner;             /* the call whose function has the name, or that was not understood */
  unsigned statement;         /* the call whose line stands for it */
  unsigned line;              /* in that call's file; zero for the call's own */
};

#endif
