/* Rewrites the slots through which modules call other modules. */
#include "maprt/binding/binding.h"

#include "maprt/os/images.h"
#include "maprt/segment/segment.h"

#include <sys/mman.h>

extern HIDDEN const struct entries {
  char to_wrapper[BINDING_ENTRY_SIZE], to_resolver[BINDING_ENTRY_SIZE];
} binding_entries[MAX_BINDINGS];

HIDDEN struct binding bindings[MAX_BINDINGS];
static unsigned binding_count;
_Thread_local const struct binding *binding_called;

_Static_assert(sizeof(struct binding) == BINDING_SIZE && offsetof(struct binding, relocation) == 24,
               "the entries know the layout");

static const struct entries *entries_of(const struct binding *binding) {
  return &binding_entries[binding - bindings];
}

bool binding_is_resolved(const struct binding *binding) {
  return PEEK(binding->next) != entries_of(binding)->to_resolver;
}

/* References to one function share a binding, so that pointers to it still compare equal. */
static struct binding *claim(void *wrapper, const void *anchor) {
  struct binding *binding = bindings, *end = bindings + binding_count;
  while (binding < end && (binding->anchor != anchor || binding->wrapper != wrapper)) binding++;
  if (binding < end) return binding;
  if (binding_count < MAX_BINDINGS)
    binding_count++;
  else
    for (binding = bindings; binding < end && images_hold((uintptr_t)binding->anchor);) binding++;
  if (binding == bindings + MAX_BINDINGS) {
    segment_count_loss(LOSS_RECORDS);
    return NULL;
  }
  *binding = (struct binding){.wrapper = wrapper, .anchor = anchor};
  return binding;
}

static long protection_of(const struct dl_phdr_info *info, const void *address) {
  const ElfW(Phdr) *sealed = dynamic_segment(info, PT_GNU_RELRO);
  uintptr_t mask = -(uintptr_t)SYSTEM_PAGE, page = (uintptr_t)address & mask;
  uintptr_t begin = sealed ? info->dlpi_addr + sealed->p_vaddr : 0;
  if (sealed && page >= (begin & mask) && page < ((begin + sealed->p_memsz) & mask))
    return PROT_READ;
  unsigned access = dynamic_access(info, address);
  return PROT_READ | (access & PF_W ? PROT_WRITE : 0) | (access & PF_X ? PROT_EXEC : 0);
}

static bool overwrite(const struct dl_phdr_info *info, void *word, uintptr_t value) {
  long page = (long)word & -(long)SYSTEM_PAGE, protection = protection_of(info, word);
  bool is_sealed = !(protection & PROT_WRITE);
  if (is_sealed && system_call(SYS_mprotect, page, SYSTEM_PAGE, protection | PROT_WRITE, 0))
    return false;
  STORE(*(uintptr_t *)word, value);
  if (is_sealed) system_call(SYS_mprotect, page, SYSTEM_PAGE, protection, 0);
  return true;
}

/* An executable that takes a function's address has its own stub stand for it everywhere, and that
 * stub's reference is bound already. So is one that leads to a wrapper. */
static bool is_definition(const void *target, const char *name) {
  struct dynamic holder;
  return dynamic_read_holder(&holder, target) && dynamic_find(&holder, name);
}

/* Which library a lazy reference reaches depends on what is loaded by the time of its first call.
 * So the loader still resolves it then, but the relocation is made to name the binding. */
static struct binding *bind_lazy(const struct dynamic *module, ElfW(Rela) * relocation, void **slot,
                                 void *wrapper) {
  struct binding *binding = claim(wrapper, (void *)slot);
  if (!binding) return NULL;
  binding->next = (void *)entries_of(binding)->to_resolver;
  binding->offset_table = dynamic_address(module, DT_PLTGOT);
  binding->relocation = (uint64_t)(relocation - (ElfW(Rela) *)dynamic_address(module, DT_JMPREL));
  uintptr_t offset = (uintptr_t)&binding->next - module->info.dlpi_addr;
  return overwrite(&module->info, &relocation->r_offset, offset) ? binding : NULL;
}

static struct binding *bind_to(void *wrapper, void *target) {
  struct binding *binding = claim(wrapper, target);
  if (binding) POKE(binding->next, target);
  return binding;
}

const void *binding_entry_to(void *wrapper, void *target) {
  const struct binding *binding = bind_to(wrapper, target);
  return binding ? entries_of(binding)->to_wrapper : NULL;
}

static void bind_reference(const struct binder *binder, const struct dynamic *module,
                           ElfW(Rela) * relocation) {
  unsigned type = ELF64_R_TYPE(relocation->r_info);
  if (type != RELOCATION_OF_CALL && type != RELOCATION_OF_GLOBAL && type != RELOCATION_OF_WORD)
    return;
  const ElfW(Sym) *symbol = &module->symbols[ELF64_R_SYM(relocation->r_info)];
  void **slot = (void **)(module->info.dlpi_addr + relocation->r_offset);
  bool is_defined = symbol->st_shndx != SHN_UNDEF;
  if ((is_defined && !binder->takes_defined) || (uintptr_t)slot % sizeof *slot ||
      !(dynamic_access(&module->info, (void *)slot) & PF_W) || !*slot)
    return;
  bool is_own = is_defined && (uintptr_t)*slot == module->info.dlpi_addr + symbol->st_value;
  if (is_own && !binder->takes_own) return;
  bool is_lazy = !is_own && dynamic_access(&module->info, *slot);
  if (is_lazy && type != RELOCATION_OF_CALL) return;
  struct reference reference = {module, symbol, module->strings + symbol->st_name,
                                is_lazy ? NULL : *slot};
  void *wrapper = binder->wrapper_for(&reference);
  if (!wrapper || !(is_lazy || is_definition(reference.target, reference.name))) return;
  LOG("bound %s in %s", reference.name,
      *module->info.dlpi_name ? module->info.dlpi_name : "the program");
  if (binder->is_direct) {
    overwrite(&module->info, (void *)slot, (uintptr_t)wrapper);
    return;
  }
  const struct binding *binding =
      is_lazy ? bind_lazy(module, relocation, slot, wrapper) : bind_to(wrapper, reference.target);
  if (binding) overwrite(&module->info, (void *)slot, (uintptr_t)entries_of(binding)->to_wrapper);
}

static void bind_table(const struct binder *binder, const struct dynamic *module, long table_tag,
                       long size_tag, size_t first) {
  ElfW(Rela) *table = dynamic_address(module, table_tag);
  size_t count = table ? dynamic_value(module, size_tag) / sizeof *table : 0;
  for (size_t i = first; i < count; i++) bind_reference(binder, module, &table[i]);
}

struct pass {
  const struct binder *binder;
  unsigned long long remaining, fresh; /* modules, of which the last are the new ones */
};

static int count_module(struct dl_phdr_info *info, size_t size, void *pass) {
  (void)info, (void)size;
  ((struct pass *)pass)->remaining++;
  return 0;
}

static int bind_module(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  struct pass *pass = data;
  struct dynamic module;
  if (pass->remaining-- > pass->fresh || !dynamic_read(&module, info)) return 0;
  bind_table(pass->binder, &module, DT_JMPREL, DT_PLTRELSZ, 0);
  /* Relative relocations come first, and name no symbol. */
  bind_table(pass->binder, &module, DT_RELA, DT_RELASZ, dynamic_value(&module, DT_RELACOUNT));
  return 0;
}

/* It runs as a callback so as to hold the loader's lock, which is recursive. */
static int bind_all(struct dl_phdr_info *first, size_t size, void *data) {
  (void)size;
  struct binder *binder = data;
  struct pass pass = {binder, .fresh = first->dlpi_adds - binder->loads_seen};
  if (!pass.fresh) return 1;
  binder->loads_seen = first->dlpi_adds;
  dl_iterate_phdr(count_module, &pass);
  dl_iterate_phdr(bind_module, &pass);
  return 1;
}

void bind_new_modules(struct binder *binder) { dl_iterate_phdr(bind_all, binder); }
