/* The loader relocates the program's libraries before the runtime, and runs their IFUNC resolvers
 * as it does. Those may call a stand-in while none of the runtime's pointers is valid yet, not even
 * the one to the loader's list of modules. Such a call goes straight to the next definition. */
#include "maprt/binding/interpose.h"
#include "maprt/elf/dynamic.h"

/* A loader that was run as a program has no base of its own, and its headers are the program's. */
static uintptr_t loader_base(void) {
  long file = system_open(AT_FDCWD, "/proc/self/auxv", O_RDONLY);
  uintptr_t base = 0, headers = 0;
  ElfW(auxv_t) entry = {0};
  while (system_call(SYS_read, file, (long)&entry, sizeof entry, 0) == sizeof entry) {
    if (entry.a_type == AT_BASE) base = entry.a_un.a_val;
    if (entry.a_type == AT_PHDR) headers = entry.a_un.a_val;
  }
  system_close(file);
  return base ? base : headers & -(uintptr_t)SYSTEM_PAGE;
}

static const struct link_map *first_module(void) {
  struct dynamic loader;
  struct link_map map;
  map.l_addr = loader_base();
  if (!map.l_addr) return NULL;
  const ElfW(Ehdr) *header = (const void *)map.l_addr;
  loader.info.dlpi_phdr = (const void *)(map.l_addr + header->e_phoff);
  loader.info.dlpi_phnum = header->e_phnum;
  map.l_ld = (void *)(map.l_addr + dynamic_segment(&loader.info, PT_DYNAMIC)->p_vaddr);
  map.l_name = NULL;
  dynamic_read_map(&loader, &map);
  return ((const struct r_debug *)dynamic_find(&loader, "_r_debug"))->r_map;
}

static void *find_next(const char *name, const char *versions) {
  extern HIDDEN ElfW(Dyn) own_tags[] SYMBOL_NAMED("_DYNAMIC");
  bool is_behind = false;
  void *next = NULL;
  for (const struct link_map *map = first_module(); map && !next; map = map->l_next) {
    struct dynamic module;
    if (is_behind && dynamic_read_map(&module, map))
      next = dynamic_function(&module, dynamic_symbol(&module, name, versions));
    is_behind |= map->l_ld == own_tags;
  }
  return next;
}

/* Where exports.S is to send a call that has no route yet. The name follows the versions. */
HIDDEN void *interpose_first_route(struct hidden_definition *definition, const char *versions);

void *interpose_first_route(struct hidden_definition *definition, const char *versions) {
  if (LIKELY(definition->versions == versions)) {
    interpose_resolve(definition);
    return LOAD(definition->route);
  }
  const char *name = versions;
  while (*name++) continue;
  return find_next(name, versions);
}
