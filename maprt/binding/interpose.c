/* Looks up symbols. Finding the next definition leaves no trace in errno or `dlerror`. */
#include "maprt/binding/interpose.h"

#include <dlfcn.h>
#include <errno.h>

void *interpose_find_next(const char *name) {
  int saved_errno = errno;
  void *symbol = dlsym(RTLD_NEXT, name);
  if (!symbol) dlerror();
  errno = saved_errno;
  return symbol;
}

void *interpose_find_in(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, name) : NULL;
}
