/* Looks up a symbol through the loader. */
#include "maprt/binding/interpose.h"

#include <dlfcn.h>

void *interpose_find_in(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, name) : NULL;
}
