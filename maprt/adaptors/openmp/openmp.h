/* Wrappers for OpenMP's entry points, and how calls come to them. */
#ifndef PARLANCE_MAPRT_ADAPTORS_OPENMP_OPENMP_H
#define PARLANCE_MAPRT_ADAPTORS_OPENMP_OPENMP_H

#include "maprt/adaptors/openmp/runtimes.h"
#include "maprt/binding/binding.h"
#include "maprt/binding/interpose.h"

/* Finds the runtimes in new modules, and forgets those that are gone. */
void openmp_follow_modules(void);
/* Does that, and sends the OpenMP calls of new modules to the wrappers. */
void openmp_bind_modules(void);
/* Called just before a thread starts a parallel region of this runtime, which may be null. */
void openmp_steer_region(struct openmp_runtime *omp);

enum openmp_family { FOR_GNU = 1, FOR_LLVM = 2, FOR_BOTH = FOR_GNU | FOR_LLVM };

struct openmp_wrapper {
  const char *name;
  void *function;
  enum openmp_family family; /* of the runtimes that need it */
};

static inline bool openmp_wrapper_suits(const struct openmp_wrapper *wrapper,
                                        const struct openmp_runtime *runtime) {
  return wrapper->family & (runtime->is_gnu ? FOR_GNU : FOR_LLVM);
}

/* Null if the function has none. */
const struct openmp_wrapper *openmp_wrapper_named(const char *name);

/* Has `wrap_##wrapper` serve for the function `name`. */
#define OPENMP_ALIAS(family, name, wrapper)                                                        \
  static struct openmp_wrapper entry_##name __attribute__((                                        \
      used, section("openmp_wrappers"), aligned(8))) = {#name, (void *)wrap_##wrapper, family}

/* Begins the definition of a wrapper. */
#define OPENMP_WRAPPER(family, type, name, parameters)                                             \
  static type wrap_##name parameters;                                                              \
  OPENMP_ALIAS(family, name, name);                                                                \
  static type wrap_##name parameters

struct openmp_call {
  const struct binding *binding;
  struct openmp_runtime *runtime; /* null if the call leads to none */
  bool is_gnu;
};

/* A wrapper begins with this. Before a lazy reference is resolved, or where another tool's wrapper
 * comes next, the runtime is a guess, which decides only what is recorded. */
static FAST_PATH struct openmp_call openmp_call(void) {
  const struct binding *binding = binding_called;
  struct openmp_runtime *runtime = openmp_runtime_at(PEEK(binding->next));
  if (UNLIKELY(!runtime)) runtime = openmp_runtime_any_gnu();
  return (struct openmp_call){binding, runtime, runtime && runtime->is_gnu};
}

#define ONWARD(call, name) BOUND((call).binding, wrap_##name)

#endif
