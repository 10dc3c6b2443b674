/* Points modules' references to a library's functions at wrappers. The runtime exports none of
 * those names, so the loader binds each reference as it would without us: to the same library and
 * the same version, or to nothing. The wrapper is told the outcome. */
#ifndef PARLANCE_MAPRT_BINDING_BINDING_H
#define PARLANCE_MAPRT_BINDING_BINDING_H

#define MAX_BINDINGS 4096
#define BINDING_SIZE 40
#define BINDING_ENTRY_SIZE 16

#ifndef __ASSEMBLER__
#include "maprt/elf/dynamic.h"

struct reference {
  const struct dynamic *module;
  const ElfW(Sym) * symbol;
  const char *name;
  /* Where it leads. Null if it is lazy, and the loader will decide at the first call. */
  void *target;
};

/* One library's wrappers. */
struct binder {
  /* Null leaves the reference alone. */
  void *(*wrapper_for)(const struct reference *reference);
  /* Whether it is also offered references to what a module defines, but may get from another. */
  bool takes_defined;
  bool takes_own; /* and, of those, the ones that it has got from itself */
  /* Its wrappers know what to call, and get no binding. A signal handler may call such a one, since
   * that leaves `binding_called` alone. */
  bool is_direct;
  unsigned long long loads_seen;
};

/* Offers the binder the references of the modules that are new to it. Call it among the
 * initialisers, when all modules are relocated and no other can be loaded. */
void bind_new_modules(struct binder *binder);

/* What a caller with no reference is to call in place of `target`. Null if there is no room. */
const void *binding_entry_to(void *wrapper, void *target);

struct binding {
  void *wrapper;
  /* What the caller would have reached. Before a lazy reference's first call, it is code that has
   * the loader put the function here, and then goes on to it. */
  void *next;
  /* What the loader's resolver is given for a lazy reference. */
  void *const *offset_table;
  uint64_t relocation;
  const void *anchor; /* the binding is in use as long as this address is in a module */
};

/* The binding through which the running wrapper was called. The next call of any wrapper changes
 * it, so a wrapper reads it first. */
extern HIDDEN _Thread_local const struct binding *binding_called;

/* The function that `wrapper` is to call. */
#define BOUND(binding, wrapper) ((__typeof__(&(wrapper)))PEEK((binding)->next))

/* False until the first call through a lazy reference has reached the loader. */
bool binding_is_resolved(const struct binding *binding);

#endif
#endif
