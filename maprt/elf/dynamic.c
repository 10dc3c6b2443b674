/* Finds tags, segments and symbols in the memory of a loaded module. A stand-in's first call comes
 * here, so this calls no library. */
#include "maprt/elf/dynamic.h"

enum { VERSION_IS_HIDDEN = 0x8000 };

const ElfW(Phdr) * dynamic_segment(const struct dl_phdr_info *info, unsigned type) {
  FOR_EACH_SEGMENT(header, info, type) return header;
  return NULL;
}

unsigned dynamic_access(const struct dl_phdr_info *info, const void *address) {
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    if ((uintptr_t)address - info->dlpi_addr - header->p_vaddr < header->p_memsz)
      return header->p_flags;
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

static bool read_tags(struct dynamic *module, const ElfW(Dyn) * tags) {
  if (!tags) return false;
  module->tags = tags;
  module->symbols = dynamic_address(module, DT_SYMTAB);
  module->strings = dynamic_address(module, DT_STRTAB);
  return module->symbols && module->strings;
}

bool dynamic_read(struct dynamic *module, const struct dl_phdr_info *info) {
  const ElfW(Phdr) *header = dynamic_segment(info, PT_DYNAMIC);
  module->info = *info;
  return header && read_tags(module, (const void *)(info->dlpi_addr + header->p_vaddr));
}

bool dynamic_read_map(struct dynamic *module, const struct link_map *map) {
  module->info.dlpi_addr = map->l_addr;
  module->info.dlpi_name = map->l_name;
  module->info.dlpi_phnum = 0;
  return read_tags(module, map->l_ld);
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

static const void *step(const void *entry, uint32_t distance) {
  return distance ? (const char *)entry + distance : NULL;
}

static const char *name_of_version(const struct dynamic *module, const ElfW(Verdef) * version) {
  return module->strings +
         ((const ElfW(Verdaux) *)((const char *)version + version->vd_aux))->vda_name;
}

bool dynamic_has_version(const struct dynamic *module, const char *name) {
  for (const ElfW(Verdef) *at = dynamic_address(module, DT_VERDEF); at; at = step(at, at->vd_next))
    if (texts_match(name_of_version(module, at), name)) return true;
  return false;
}

static unsigned version_word(const struct dynamic *module, const ElfW(Sym) * symbol) {
  const ElfW(Versym) *words = dynamic_address(module, DT_VERSYM);
  return words ? words[symbol - module->symbols] : VER_NDX_GLOBAL;
}

const char *dynamic_version(const struct dynamic *module, const ElfW(Sym) * symbol) {
  unsigned index = version_word(module, symbol) & ~VERSION_IS_HIDDEN;
  if (index <= VER_NDX_GLOBAL) return NULL;
  for (const ElfW(Verdef) *at = dynamic_address(module, DT_VERDEF); at; at = step(at, at->vd_next))
    if (at->vd_ndx == index) return name_of_version(module, at);
  for (const ElfW(Verneed) *library = dynamic_address(module, DT_VERNEED); library;
       library = step(library, library->vn_next))
    for (const ElfW(Vernaux) *at = step(library, library->vn_aux); at; at = step(at, at->vna_next))
      if ((at->vna_other & ~VERSION_IS_HIDDEN) == index) return module->strings + at->vna_name;
  return NULL;
}

static bool is_named(const struct dynamic *module, uint32_t index, const char *name) {
  return texts_match(module->strings + module->symbols[index].st_name, name);
}

static bool serves(const struct dynamic *module, uint32_t index, const char *name,
                   const char *versions) {
  const ElfW(Sym) *symbol = &module->symbols[index];
  if (symbol->st_shndx == SHN_UNDEF || !is_named(module, index, name)) return false;
  const char *version = versions ? dynamic_version(module, symbol) : NULL;
  return version ? text_is_listed(version, versions)
                 : !(version_word(module, symbol) & VERSION_IS_HIDDEN);
}

struct gnu_hash_table {
  uint32_t bucket_count, first_symbol, filter_words, filter_shift;
  ElfW(Addr) filter[];
};

static const ElfW(Sym) * find_by_gnu_hash(const struct dynamic *module,
                                          const struct gnu_hash_table *table, const char *name,
                                          const char *versions) {
  const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
  const uint32_t *hashes = buckets + table->bucket_count;
  uint32_t hash = 5381;
  for (const char *at = name; *at; at++) hash = hash * 33 + (unsigned char)*at;
  for (uint32_t index = table->bucket_count ? buckets[hash % table->bucket_count] : 0; index;
       index++) {
    uint32_t word = hashes[index - table->first_symbol];
    if ((word | 1) == (hash | 1) && serves(module, index, name, versions))
      return &module->symbols[index];
    if (word & 1) break;
  }
  return NULL;
}

/* The older hash table is rare. Its second word is the number of symbols. */
static uint32_t count_unhashed(const struct dynamic *module) {
  const struct gnu_hash_table *table = dynamic_address(module, DT_GNU_HASH);
  const uint32_t *older = dynamic_address(module, DT_HASH);
  if (table) return table->first_symbol;
  return older ? older[1] : 0;
}

const ElfW(Sym) *
    dynamic_symbol(const struct dynamic *module, const char *name, const char *versions) {
  const struct gnu_hash_table *table = dynamic_address(module, DT_GNU_HASH);
  if (table) return find_by_gnu_hash(module, table, name, versions);
  for (uint32_t i = 0, count = count_unhashed(module); i < count; i++)
    if (serves(module, i, name, versions)) return &module->symbols[i];
  return NULL;
}

void *dynamic_find(const struct dynamic *module, const char *name) {
  const ElfW(Sym) *symbol = dynamic_symbol(module, name, NULL);
  return symbol ? (void *)(module->info.dlpi_addr + symbol->st_value) : NULL;
}

void *dynamic_function(const struct dynamic *module, const ElfW(Sym) * symbol) {
  if (!symbol) return NULL;
  void *address = (void *)(module->info.dlpi_addr + symbol->st_value);
  return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? ((void *(*)(void))address)() : address;
}

bool dynamic_imports(const struct dynamic *module, const char *name) {
  for (uint32_t i = 0, count = count_unhashed(module); i < count; i++)
    if (module->symbols[i].st_shndx == SHN_UNDEF && is_named(module, i, name)) return true;
  return false;
}

struct unwind_tables unwind_tables_of(const struct dl_phdr_info *info) {
  const ElfW(Phdr) *index = dynamic_segment(info, PT_GNU_EH_FRAME);
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    if (index && header->p_flags & PF_R && index->p_vaddr - header->p_vaddr < header->p_memsz)
      return (struct unwind_tables){dynamic_span(info, index).begin, dynamic_span(info, header)};
  }
  return (struct unwind_tables){0};
}
