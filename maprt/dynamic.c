/* Finds tags, segments and symbols in the memory of a loaded module. */
#include "maprt/dynamic.h"

#include <string.h>

enum { VERSION_IS_HIDDEN = 0x8000 };

const ElfW(Phdr) * dynamic_part(const struct dl_phdr_info *info, unsigned type) {
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == type) return &info->dlpi_phdr[i];
  return NULL;
}

unsigned dynamic_access(const struct dl_phdr_info *info, const void *address) {
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *part = &info->dlpi_phdr[i];
    if (part->p_type == PT_LOAD &&
        (uintptr_t)address - info->dlpi_addr - part->p_vaddr < part->p_memsz)
      return part->p_flags;
  }
  return 0;
}

uintptr_t dynamic_value(const struct dynamic *module, long tag) {
  for (const ElfW(Dyn) *at = module->tags; at->d_tag; at++)
    if (at->d_tag == tag) return at->d_un.d_val;
  return 0;
}

/* The loader has relocated these, except in a module that it cannot write to. */
void *dynamic_address(const struct dynamic *module, long tag) {
  uintptr_t value = dynamic_value(module, tag), bias = module->info.dlpi_addr;
  return (void *)(value && value < bias ? value + bias : value);
}

bool dynamic_read(struct dynamic *module, const struct dl_phdr_info *info) {
  const ElfW(Phdr) *part = dynamic_part(info, PT_DYNAMIC);
  if (!part) return false;
  module->info = *info;
  module->tags = (const void *)(info->dlpi_addr + part->p_vaddr);
  module->symbols = dynamic_address(module, DT_SYMTAB);
  module->strings = dynamic_address(module, DT_STRTAB);
  return module->symbols && module->strings;
}

struct search {
  struct dynamic *module;
  const void *address;
};

static int read_if_holder(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  const struct search *search = data;
  return dynamic_access(info, search->address) && dynamic_read(search->module, info);
}

bool dynamic_read_holder(struct dynamic *module, const void *address) {
  return dl_iterate_phdr(read_if_holder, &(struct search){module, address});
}

static void *address_if_named(const struct dynamic *module, uint32_t index, const char *name) {
  const ElfW(Sym) *symbol = &module->symbols[index];
  if (symbol->st_shndx == SHN_UNDEF || strcmp(module->strings + symbol->st_name, name) != 0)
    return NULL;
  const ElfW(Versym) *versions = dynamic_address(module, DT_VERSYM);
  if (versions && versions[index] & VERSION_IS_HIDDEN) return NULL;
  return (void *)(module->info.dlpi_addr + symbol->st_value);
}

struct gnu_hash_table {
  uint32_t bucket_count, first_symbol, filter_words, filter_shift;
  ElfW(Addr) filter[];
};

static void *find_by_gnu_hash(const struct dynamic *module, const struct gnu_hash_table *table,
                              const char *name) {
  const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
  const uint32_t *hashes = buckets + table->bucket_count;
  uint32_t hash = 5381;
  for (const char *at = name; *at; at++) hash = hash * 33 + (unsigned char)*at;
  for (uint32_t index = table->bucket_count ? buckets[hash % table->bucket_count] : 0; index;
       index++) {
    void *address = address_if_named(module, index, name);
    if (address || hashes[index - table->first_symbol] & 1) return address;
  }
  return NULL;
}

void *dynamic_find(const struct dynamic *module, const char *name) {
  const struct gnu_hash_table *table = dynamic_address(module, DT_GNU_HASH);
  if (table) return find_by_gnu_hash(module, table, name);
  /* The older table is rare. Its second word is the number of symbols. */
  const uint32_t *older = dynamic_address(module, DT_HASH);
  void *address = NULL;
  for (uint32_t i = 0; older && !address && i < older[1]; i++)
    address = address_if_named(module, i, name);
  return address;
}
