/* Stands in for functions of other libraries, and finds the real ones. */
#ifndef PARLANCE_MAPRT_INTERPOSE_H
#define PARLANCE_MAPRT_INTERPOSE_H

#include "maprt/system.h"

#define EXPORTED __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

/* The function `name` as `find` finds it, which is asked once for each use of the macro. */
#define FOUND_BY(find, name)                                                                       \
  __extension__({                                                                                  \
    static void *found;                                                                            \
    if (UNLIKELY(!LOAD(found))) STORE(found, find(#name));                                         \
    (__typeof__(&(name)))found;                                                                    \
  })

/* The definition that ours hides. */
#define NEXT(name) FOUND_BY(interpose_find_next, name)

/* A later look-up would free what `dlerror` has returned, and is not safe in a signal handler. So
 * the definitions behind stand-ins are listed, and all found as the runtime is loaded. */
struct hidden_definition {
  const char *name;
  void *address;
};

/* Begins the definition of `name`, whatever the system's headers make of that word. */
#define STAND_IN(type, name, parameters)                                                           \
  static struct hidden_definition hidden_##name                                                    \
      __attribute__((used, section("hidden_definitions"))) = {#name, NULL};                        \
  EXPORTED type stand_in_##name parameters __asm__(#name);                                         \
  type stand_in_##name parameters
#define REAL(name) ((__typeof__(&stand_in_##name))interpose_address(&hidden_##name))
#define UNWRAP(...) __VA_ARGS__

void *interpose_resolve(struct hidden_definition *definition);

/* Other libraries' initialisers may run before ours. */
static FAST_PATH void *interpose_address(struct hidden_definition *definition) {
  void *address = LOAD(definition->address);
  return LIKELY(address) ? address : interpose_resolve(definition);
}

void *interpose_find_next(const char *name);
/* In a library that is loaded already, though perhaps only a plugin can see it. The library then
 * stays loaded, so that what was found in it stays valid. */
void *interpose_find_in(const char *library, const char *name);

#endif
