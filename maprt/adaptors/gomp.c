/* Finds the OpenMP runtime behind the stand-ins, even one that only a plugin can see. */
#include "maprt/adaptors/gomp.h"

#include "maprt/thread.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SYMBOL_LOOKUP_STATUS = 127 };

static int note_runtime(struct dl_phdr_info *info, size_t size, void *path) {
  (void)size;
  const char *name = strrchr(info->dlpi_name, '/');
  if (!name || !(strstr(name, "/libgomp") || strstr(name, "/libomp") || strstr(name, "/libiomp")) ||
      strstr(name, "plugin") || strstr(name, "target"))
    return 0;
  *(const char **)path = info->dlpi_name;
  return 1;
}

static void *find_in_private_runtime(const char *name) {
  const char *path = NULL;
  dl_iterate_phdr(note_runtime, (void *)&path);
  return path ? interpose_find_in(path, name) : NULL;
}

static void *find(const char *name) {
  void *symbol = interpose_find_next(name);
  return symbol ? symbol : find_in_private_runtime(name);
}

static const void *module_of(const void *symbol) {
  Dl_info info;
  return symbol && dladdr(symbol, &info) ? info.dli_fbase : NULL;
}

void *gomp_find_optional(const char *name) {
  void *symbol = find(name);
  /* Pins the runtime, which might otherwise be unloaded with the plugin that needed it. */
  Dl_info info;
  if (symbol && dladdr(symbol, &info)) dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  return symbol;
}

void *gomp_find(const char *name) {
  void *symbol = gomp_find_optional(name);
  if (symbol) return symbol;
  dprintf(STDERR_FILENO, "parlance: the program calls %s, but has no OpenMP runtime\n", name);
  _exit(SYMBOL_LOOKUP_STATUS);
}

bool gomp_is_watched(void) {
  static enum { UNKNOWN, GNU, LLVM } runtime;
  if (!recording) return false;
  if (UNLIKELY(LOAD(runtime) == UNKNOWN)) {
    bool is_llvm = module_of(find("__kmpc_fork_call")) == module_of(find("GOMP_parallel"));
    dlerror();
    STORE(runtime, is_llvm ? LLVM : GNU);
  }
  return LOAD(runtime) == GNU;
}
