/* Calls within a module pass through no slot, so the instructions themselves are redirected. The
 * symbol table says where the runtime's functions are. */
#include "maprt/adaptors/openmp/static_runtimes.h"

#include "format/libraries.h"
#include "maprt/adaptors/openmp/openmp.h"
#include "maprt/binding/call_sites.h"
#include "maprt/elf/symbol_file.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MAX_OWN_FUNCTIONS = 4096 };

struct symbols {
  const ElfW(Sym) * begin, *end;
  const char *names;
  size_t names_size;
  uintptr_t bias;
};

/* Where the runtime's functions begin. Its calls of itself are left alone. */
static uintptr_t own_functions[MAX_OWN_FUNCTIONS];
static unsigned own_count;

/* Reading every module's symbols would slow every start. Few but these runtimes import these. */
static bool may_hold_runtime(const struct dynamic *module) {
  return dynamic_imports(module, "pthread_attr_setstacksize") &&
         dynamic_imports(module, "pthread_key_create") &&
         (dynamic_imports(module, "pthread_attr_setaffinity_np") ||
          (dynamic_imports(module, "pthread_setcanceltype") &&
           dynamic_imports(module, "pthread_condattr_init")));
}

static bool holds_text(const struct dl_phdr_info *info, const char *text) {
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    if ((header->p_flags & (PF_R | PF_W)) == PF_R &&
        memmem((void *)(info->dlpi_addr + header->p_vaddr), header->p_filesz, text, strlen(text)))
      return true;
  }
  return false;
}

/* Null unless the symbol is a function that the module defines. */
static const char *function_name(const struct symbols *symbols, const ElfW(Sym) * symbol) {
  bool is_function = ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
  return is_function && symbol->st_name < symbols->names_size ? symbols->names + symbol->st_name
                                                              : NULL;
}

static void *find_function(const void *data, const char *wanted) {
  const struct symbols *symbols = data;
  for (const ElfW(Sym) *symbol = symbols->begin; symbol < symbols->end; symbol++) {
    const char *name = function_name(symbols, symbol);
    if (name && strcmp(name, wanted) == 0) return (void *)(symbols->bias + symbol->st_value);
  }
  return NULL;
}

static bool is_programs(uintptr_t function) {
  for (unsigned i = 0; i < own_count; i++)
    if (own_functions[i] == function) return false;
  return true;
}

static bool redirect_entries(const struct dynamic *module, const struct symbols *symbols,
                             const struct openmp_runtime *runtime) {
  static const char *const own_prefixes[] = {"GOMP_", "gomp_", "__kmp", "kmpc_", NULL};
  static struct redirection redirections[MAX_REDIRECTIONS];
  unsigned count = own_count = 0;
  for (const ElfW(Sym) *symbol = symbols->begin; symbol < symbols->end; symbol++) {
    const char *name = function_name(symbols, symbol);
    const struct openmp_wrapper *wrapper = name ? openmp_wrapper_named(name) : NULL;
    uintptr_t function = symbols->bias + symbol->st_value;
    if ((wrapper || starts_with_any(name, own_prefixes)) && own_count < MAX_OWN_FUNCTIONS)
      own_functions[own_count++] = function;
    if (!wrapper || !openmp_wrapper_suits(wrapper, runtime)) continue;
    const void *entry = binding_entry_to(wrapper->function, (void *)function);
    if (!entry || count == MAX_REDIRECTIONS) return false;
    redirections[count++] = (struct redirection){function, entry};
  }
  return call_sites_redirect(&module->info, redirections, count, is_programs);
}

static bool add_by_symbols(const struct segment_module *entry, const struct dynamic *module,
                           const struct symbols *symbols) {
  if (!openmp_runtime_is_among(find_function, symbols)) return false;
  struct openmp_runtime *runtime = openmp_runtime_add(entry, find_function, symbols);
  if (!runtime) return true;
  bool is_redirected = redirect_entries(module, symbols, runtime);
  /* A library calls what it exports through slots. */
  bool is_bound = entry->id != 0 && dynamic_find(module, "omp_get_thread_num");
  STORE(runtime->is_watched, runtime->is_gnu && (is_redirected || is_bound));
  return true;
}

static bool lies_within(uint64_t offset, uint64_t size, uint64_t file_size) {
  return size && offset <= file_size && size <= file_size - offset;
}

/* It is empty if the file is damaged. */
static struct symbols read_symbols(const char *bytes, uint64_t size, struct symbol_file file) {
  if (!lies_within(file.offset, file.size, size) ||
      !lies_within(file.names_offset, file.names_size, size) ||
      bytes[file.names_offset + file.names_size - 1])
    return (struct symbols){0};
  const ElfW(Sym) *first = (const void *)(bytes + file.offset);
  return (struct symbols){first, first + file.size / sizeof *first, bytes + file.names_offset,
                          .names_size = file.names_size};
}

static bool add_from_file(const struct segment_module *entry, const struct dynamic *module) {
  struct symbol_file file = symbol_file_open(entry);
  long size = file.size ? system_call(SYS_lseek, file.descriptor, 0, SEEK_END, 0) : -1;
  long mapping = size > 0 ? system_map(0, size, PROT_READ, MAP_PRIVATE, file.descriptor) : -1;
  system_close(file.descriptor);
  if (mapping < 0) return false;
  struct symbols symbols = read_symbols((const char *)mapping, (uint64_t)size, file);
  symbols.bias = entry->bias;
  bool has_runtime = add_by_symbols(entry, module, &symbols);
  system_release((void *)mapping, (size_t)size);
  return has_runtime;
}

bool openmp_add_static(const struct segment_module *entry, const struct dynamic *module) {
  if (!may_hold_runtime(module)) return false;
  if (add_from_file(entry, module)) return true;
  /* In a stripped module, only the runtime's messages give it away. */
  return !dynamic_find(module, "omp_get_thread_num") &&
         (holds_text(&module->info, "\nlibgomp: ") ||
          holds_text(&module->info, " OMP library type: ")) &&
         openmp_runtime_add_unknown(entry);
}
