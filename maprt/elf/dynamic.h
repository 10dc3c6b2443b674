/* Reads a loaded module's dynamic section. Unlike `dlopen` and `dlsym`, this runs no initialiser,
 * keeps no library loaded and leaves `dlerror` alone. */
#ifndef PARLANCE_MAPRT_ELF_DYNAMIC_H
#define PARLANCE_MAPRT_ELF_DYNAMIC_H

#include "maprt/arch/machine_code.h"
#include "maprt/os/system.h"
#include "maprt/unwind/frame_rules.h"

#include <link.h>

struct dynamic {
  struct dl_phdr_info info;
  const ElfW(Dyn) * tags;
  const ElfW(Sym) * symbols;
  const char *strings;
};

/* Each returns false if there is no such module, or it has no dynamic section. */
bool dynamic_read(struct dynamic *module, const struct dl_phdr_info *info);
bool dynamic_read_holder(struct dynamic *module, const void *address);
/* Takes no lock. What it reads has no segments. */
bool dynamic_read_map(struct dynamic *module, const struct link_map *map);

/* Zero and null if the module lacks the tag. */
uintptr_t dynamic_value(const struct dynamic *module, long tag);
void *dynamic_address(const struct dynamic *module, long tag);

#define FOR_EACH_SEGMENT(header, info, type)                                                       \
  for (const ElfW(Phdr) *header = (info)->dlpi_phdr;                                               \
       header < (info)->dlpi_phdr + (info)->dlpi_phnum; header++)                                  \
    if (header->p_type == (type))

static inline struct span_of_memory dynamic_span(const struct dl_phdr_info *info,
                                                 const ElfW(Phdr) * header) {
  uintptr_t begin = info->dlpi_addr + header->p_vaddr;
  return (struct span_of_memory){begin, begin + header->p_memsz};
}

/* The first segment of this type, or null. */
const ElfW(Phdr) * dynamic_segment(const struct dl_phdr_info *info, unsigned type);
/* The PF_ flags of the segment that holds the address, or zero. */
unsigned dynamic_access(const struct dl_phdr_info *info, const void *address);

/* What the module itself exports by this name, in the default version; or null. */
void *dynamic_find(const struct dynamic *module, const char *name);
/* The same for a reference to any of these versions, which have spaces between them. */
const ElfW(Sym) *
    dynamic_symbol(const struct dynamic *module, const char *name, const char *versions);
/* What a call of the symbol reaches. Null for none. */
void *dynamic_function(const struct dynamic *module, const ElfW(Sym) * symbol);
/* Of a definition or a reference. Null if it has none. */
const char *dynamic_version(const struct dynamic *module, const ElfW(Sym) * symbol);
bool dynamic_has_version(const struct dynamic *module, const char *name);
bool dynamic_imports(const struct dynamic *module, const char *name);

struct unwind_tables unwind_tables_of(const struct dl_phdr_info *info);

#endif
