/* Stands in for functions of other libraries, and finds the real ones. */
#ifndef PARLANCE_MAPRT_BINDING_INTERPOSE_H
#define PARLANCE_MAPRT_BINDING_INTERPOSE_H

#include "maprt/os/system.h"

#define CALLER __builtin_return_address(0)

/* The function `name` as `find` finds it, which is asked once for each use of the macro. */
#define FOUND_BY(find, name)                                                                       \
  __extension__({                                                                                  \
    static void *found;                                                                            \
    if (UNLIKELY(!LOAD(found))) STORE(found, find(#name));                                         \
    (__typeof__(&(name)))found;                                                                    \
  })

/* Whose function the callers of a stand-in would have reached. */
enum provider {
  /* A library's own, which may share only its name with glibc's. Calls jump straight to it. */
  PROVIDER_UNRELATED,
  /* It takes glibc's place for the callers that ask for glibc's. */
  PROVIDER_PRELOADED,
  /* It does so for every caller: an allocator's, a sanitizer's, or one with a reserved name. */
  PROVIDER_REPLACEMENT,
  PROVIDER_GLIBC,
};

struct hidden_definition {
  _Alignas(CACHE_LINE) void *route; /* where exports.S sends a call; null before the first */
  void *address;
  enum provider provider;
  const char *name, *versions;
  void *stand_in;
  /* What the stand-in calls in place of a variadic function, from the same library; or null. */
  const char *list_form;
};

/* Begins the definition of `name`, whatever the system's headers make of that word. The processor's
 * versions.inc must list it. */
#define STAND_IN(type, name, parameters) STAND_IN_FOR(type, name, parameters, NULL)
#define STAND_IN_FOR(type, name, parameters, list_name)                                            \
  static type stand_in_##name parameters;                                                          \
  extern HIDDEN const char versions_of_##name[];                                                   \
  HIDDEN struct hidden_definition hidden_##name __attribute__((section("hidden_definitions"))) = { \
      NULL,     NULL, PROVIDER_UNRELATED, #name, versions_of_##name, (void *)stand_in_##name,      \
      list_name};                                                                                  \
  static type stand_in_##name parameters
#define REAL(name) ((__typeof__(&stand_in_##name))interpose_address(&hidden_##name))
/* Null until it has been looked for. A stand-in that needs no more than this has no frame. */
#define KNOWN_REAL(name) ((__typeof__(&stand_in_##name))LOAD(hidden_##name.address))
#define REAL_LIST_FORM(name, list_form)                                                            \
  ((__typeof__(&stand_in_##list_form))interpose_address(&hidden_##name))
#define IS_GLIBCS(name)                                                                            \
  (interpose_address(&hidden_##name) && hidden_##name.provider == PROVIDER_GLIBC)
#define UNWRAP(...) __VA_ARGS__

/* Safe in a signal handler, in the child of a vfork, and before any initialiser. */
void *interpose_resolve(struct hidden_definition *definition);

static FAST_PATH void *interpose_address(struct hidden_definition *definition) {
  void *address = LOAD(definition->address);
  return LIKELY(address) ? address : interpose_resolve(definition);
}

/* Gives the stand-ins the new modules' references that mean glibc's function and yet passed them
 * by. Call it among the initialisers. */
void interpose_bind_modules(void);
/* Whether the executable has its own, so that its calls reach no stand-in. */
bool interpose_program_defines(const char *name);

/* Whether the code is of a module that the loader searches before the runtime. */
bool interpose_is_ahead(uintptr_t code);
/* The way through a stand-in to the function that `find`, which is `dlsym`, gives; or null. */
void *interpose_entry_for(void *handle, const char *name, void *(*find)(void *, const char *));
/* glibc's own, as `dynamic_symbol` finds it; or null. */
void *interpose_find_glibcs(const char *name, const char *versions);
/* In a library that is loaded already, though perhaps only a plugin can see it. The library then
 * stays loaded, so that what was found in it stays valid. */
void *interpose_find_in(const char *library, const char *name);

#endif
