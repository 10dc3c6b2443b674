/* Looks up symbols without leaving a trace in errno or `dlerror`. */
#include "maprt/interpose.h"

#include <dlfcn.h>
#include <errno.h>

void *interpose_find_next(const char *name) {
  int saved_errno = errno;
  void *symbol = dlsym(RTLD_NEXT, name);
  if (!symbol) dlerror();
  errno = saved_errno;
  return symbol;
}
