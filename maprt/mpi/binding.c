/* Points a module's references to MPI functions at the wrappers. The runtime exports no MPI symbol,
 * so a program that asks whether it has MPI, by `dlsym` or a weak reference, hears the truth. */
#include "maprt/mpi/binding.h"

#include "maprt/interpose.h"
#include "maprt/mpi/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

struct module {
  const struct dl_phdr_info *info;
  const ElfW(Dyn) * dynamic;
  const ElfW(Sym) * symbols;
  const char *strings;
};

/* Of the loader's list, this many are done, as long as none is unloaded. */
static unsigned bound_count;
static unsigned long long unloads_seen;

static const ElfW(Phdr) * find_part(const struct dl_phdr_info *info, unsigned type) {
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == type) return &info->dlpi_phdr[i];
  return NULL;
}

/* The flags of the part that holds the address, or zero. */
static unsigned access_to(const struct dl_phdr_info *info, const void *address) {
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *part = &info->dlpi_phdr[i];
    if (part->p_type == PT_LOAD &&
        (uintptr_t)address - info->dlpi_addr - part->p_vaddr < part->p_memsz)
      return part->p_flags;
  }
  return 0;
}

static uintptr_t tag_value(const struct module *module, long wanted) {
  for (const ElfW(Dyn) *tag = module->dynamic; tag->d_tag; tag++)
    if (tag->d_tag == wanted) return tag->d_un.d_val;
  return 0;
}

/* The loader has relocated these, except in a module that it cannot write to. */
static const void *tag_address(const struct module *module, long wanted) {
  uintptr_t value = tag_value(module, wanted), bias = module->info->dlpi_addr;
  return (const void *)(value && value < bias ? value + bias : value);
}

static bool needs_library(const struct module *module) {
  for (const ElfW(Dyn) *tag = module->dynamic; tag->d_tag; tag++)
    if (tag->d_tag == DT_NEEDED && library_is_named(module->strings + tag->d_un.d_val)) return true;
  return false;
}

static bool is_in_library(const void *address) {
  Dl_info info;
  return dladdr(address, &info) && library_is_named(info.dli_fname);
}

/* Whether the reference leads, or will once it is bound, to what the wrapper would call. */
static bool leads_to_next(const struct module *module, const ElfW(Sym) * symbol, void *target) {
  const char *name = module->strings + symbol->st_name;
  void *next = interpose_find_next(name);
  bool is_unbound = access_to(module->info, target) != 0;
  if (!next) return is_unbound ? needs_library(module) : target && is_in_library(target);
  if (!is_unbound) return target == next;
  /* An executable that takes a function's address has it stand for its own stub. */
  return symbol->st_value || dlsym(RTLD_DEFAULT, name) == next;
}

static void overwrite(const struct dl_phdr_info *info, void **slot, void *value) {
  const ElfW(Phdr) *sealed = find_part(info, PT_GNU_RELRO);
  uintptr_t mask = -(uintptr_t)SYSTEM_PAGE, page = (uintptr_t)slot & mask;
  uintptr_t begin = sealed ? info->dlpi_addr + sealed->p_vaddr : 0;
  bool is_sealed = sealed && page >= (begin & mask) && page < ((begin + sealed->p_memsz) & mask);
  if (is_sealed && system_call(SYS_mprotect, (long)page, SYSTEM_PAGE, PROT_READ | PROT_WRITE, 0))
    return;
  STORE(*slot, value);
  if (is_sealed) system_call(SYS_mprotect, (long)page, SYSTEM_PAGE, PROT_READ, 0);
}

static void bind_reference(const struct module *module, const ElfW(Rela) * reference) {
  unsigned type = ELF64_R_TYPE(reference->r_info);
  if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT && type != R_X86_64_64) return;
  const ElfW(Sym) *symbol = &module->symbols[ELF64_R_SYM(reference->r_info)];
  const char *name = module->strings + symbol->st_name;
  if (symbol->st_shndx != SHN_UNDEF || strncmp(name, "MPI_", strlen("MPI_")) != 0) return;
  void **slot = (void **)(module->info->dlpi_addr + reference->r_offset);
  void *wrapper = library_wrapper(name);
  if (!wrapper || !(access_to(module->info, (void *)slot) & PF_W)) return;
  if (type != R_X86_64_JUMP_SLOT && access_to(module->info, *slot)) return;
  if (leads_to_next(module, symbol, *slot)) overwrite(module->info, slot, wrapper);
}

static void bind_table(const struct module *module, long table_tag, long size_tag) {
  const ElfW(Rela) *table = tag_address(module, table_tag);
  for (size_t i = 0, count = tag_value(module, size_tag) / sizeof *table; table && i < count; i++)
    bind_reference(module, &table[i]);
}

static int bind_module(struct dl_phdr_info *info, size_t size, void *position) {
  (void)size;
  if (info->dlpi_subs != unloads_seen) bound_count = 0;
  unloads_seen = info->dlpi_subs;
  if (++*(unsigned *)position <= bound_count) return 0;
  bound_count++;
  const ElfW(Phdr) *dynamic = find_part(info, PT_DYNAMIC);
  if (!dynamic) return 0;
  struct module module = {info, .dynamic = (void *)(info->dlpi_addr + dynamic->p_vaddr)};
  module.symbols = tag_address(&module, DT_SYMTAB);
  module.strings = tag_address(&module, DT_STRTAB);
  bind_table(&module, DT_JMPREL, DT_PLTRELSZ);
  bind_table(&module, DT_RELA, DT_RELASZ);
  return 0;
}

/* It runs among the initialisers, when all modules are relocated and no other can be loaded. */
void mpi_bind_modules(void) {
  unsigned position = 0;
  if (mpi_place == OUTSIDE_MPI && library_is_loaded()) dl_iterate_phdr(bind_module, &position);
}
