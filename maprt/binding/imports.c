/* The functions of glibc that the runtime must not ask the loader for. An older glibc than the
 * build's, which a program may bring with it, would refuse to start. */
#include "maprt/binding/interpose.h"

#include <errno.h>

/* Before 2.34 these had other versions, and were in libraries that a program need not load. */
#define IMPORT(name, otherwise)                                                                    \
  HIDDEN long import_##name(long a, long b, long c) SYMBOL_NAMED(#name);                           \
  long import_##name(long a, long b, long c) {                                                     \
    static void *found;                                                                            \
    if (UNLIKELY(!LOAD(found))) STORE(found, interpose_find_glibcs(#name, NULL));                  \
    return found ? ((__typeof__(&import_##name))found)(a, b, c) : (otherwise);                     \
  }

IMPORT(dladdr, 0)
IMPORT(dlerror, 0)
IMPORT(dlopen, 0)
IMPORT(dlsym, 0)
IMPORT(pthread_attr_getaffinity_np, ENOSYS)
IMPORT(pthread_attr_getsigmask_np, ENOSYS)
IMPORT(pthread_attr_getstack, ENOSYS)
IMPORT(pthread_attr_getstacksize, ENOSYS)
IMPORT(pthread_attr_setaffinity_np, ENOSYS)
IMPORT(pthread_attr_setsigmask_np, ENOSYS)
IMPORT(pthread_attr_setstack, ENOSYS)
IMPORT(pthread_attr_setstacksize, ENOSYS)
IMPORT(pthread_key_create, ENOSYS)
IMPORT(pthread_setspecific, ENOSYS)
IMPORT(sem_getvalue, -1)

/* The headers of 2.38 give these new names. */
#define RENAMED(type, name)                                                                        \
  type older_##name(const char *text, char **end, int base) SYMBOL_NAMED(#name);                   \
  HIDDEN type newer_##name(const char *text, char **end, int base)                                 \
      SYMBOL_NAMED("__isoc23_" #name);                                                             \
  type newer_##name(const char *text, char **end, int base) {                                      \
    return older_##name(text, end, base);                                                          \
  }

RENAMED(long, strtol)
RENAMED(unsigned long long, strtoull)
