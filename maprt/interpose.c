/* Looks up symbols. Finding the next definition leaves no trace in errno or `dlerror`. */
#include "maprt/interpose.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

extern HIDDEN struct hidden_definition __start_hidden_definitions[], __stop_hidden_definitions[];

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

/* Before 2.36, glibc gives the oldest version, which for a condition has another layout. */
static void *newer_condition_call(const char *name, void *found) {
  if (strncmp(name, "pthread_cond_", strlen("pthread_cond_")) != 0 || strstr(name, "clock"))
    return found;
  bool is_old = found == dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5");
  void *newer = is_old ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : NULL;
  dlerror();
  return newer ? newer : found;
}

void *interpose_resolve(struct hidden_definition *definition) {
  int saved_errno = errno;
  void *address = newer_condition_call(definition->name, interpose_find_next(definition->name));
  STORE(definition->address, address);
  errno = saved_errno;
  return address;
}

__attribute__((constructor)) static void resolve_all(void) {
  for (struct hidden_definition *at = __start_hidden_definitions; at < __stop_hidden_definitions;
       at++)
    interpose_address(at);
}
