/* What naming reads from one binary, each part when it is first needed. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_CALL_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_CALL_H

#include "nvmodel/binary/debug_info/variables.h"
#include "nvmodel/modules/source_text.h"
#include "nvmodel/source/tokens.h"

struct plain_binary {
  const struct module *module;
  struct debug_info *info;     /* NULL without DWARF */
  struct variables *variables; /* likewise */
  GHashTable *tokens, *scopes;
  GHashTable *members; /* the arrays that are less than a whole symbol, by address and size */
  struct machine_code *code;
  struct constants *constants;
};

struct plain_binary *plain_binary_new(const struct module *module, struct debug_info *info);
void plain_binary_free(struct plain_binary *binary);
struct machine_code *plain_binary_code(struct plain_binary *binary);
struct constants *plain_binary_constants(struct plain_binary *binary);

/* The declared name of the function of a symbol in the frame's unit; NULL if there is none. */
const char *plain_binary_host(const struct plain_binary *binary, const struct debug_frame *frame,
                              const char *symbol);

/* One call on the way to an allocator. An inlined call has the address of the call inside it. */
struct call {
  struct plain_binary *binary;
  uint64_t address; /* that it returns to, as the file has it */
  struct debug_frame frame;
  struct position at; /* has no scope unless the function is the user's */
  bool is_inlined;    /* its function is, into that of the next call */
};

/* NULL if the source cannot be read. */
const struct tokens *call_tokens(const struct call *call);
/* Returns `struct variable`. */
const GArray *call_variables(const struct call *call);

/* What a witness says of where memory is kept. Calls are counted from the allocator outwards. */
struct keeper {
  char *name;                 /* NULL if it is unsure; the caller frees it */
  const struct type *element; /* NULL if unknown */
  unsigned owner;             /* the call whose function has the name, or that was not understood */
  unsigned statement;         /* the call whose line stands for it */
  unsigned line;              /* in that call's file; zero for the call's own */
};

#endif
