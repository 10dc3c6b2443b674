/* Finds the function that the callers of a stand-in would have reached, as the loader would, and
 * decides whether the stand-in may come between them. This runs in the middle of any call, so it
 * uses no vector register and calls no library. */
#include "maprt/binding/binding.h"
#include "maprt/binding/interpose.h"

extern HIDDEN struct hidden_definition __start_hidden_definitions[], __stop_hidden_definitions[];

static bool is_runtime(const struct link_map *map) { return map->l_ld == _DYNAMIC; }

/* The modules that the program started with come first, in the order in which they are searched,
 * and stay. This is first asked before `dlopen` can have added another. */
static const struct link_map *next_initial(const struct link_map *map) {
  static const struct link_map *last;
  if (!LOAD(last)) {
    const struct link_map *end = map;
    while (end->l_next) end = end->l_next;
    STORE(last, end);
  }
  return map == LOAD(last) ? NULL : map->l_next;
}

/* Libraries that only other libraries need come after glibc. */
static bool is_preloaded(const struct dynamic *module) {
  struct dynamic program;
  if (!dynamic_read_map(&program, _r_debug.r_map)) return false;
  for (const struct link_map *map = _r_debug.r_map; map; map = next_initial(map)) {
    for (const ElfW(Dyn) *tag = program.tags; tag->d_tag; tag++)
      if (tag->d_tag == DT_NEEDED &&
          texts_match(file_name_of(program.strings + tag->d_un.d_val), file_name_of(map->l_name)))
        return false;
    if (map->l_ld == module->tags) break;
  }
  return true;
}

static bool is_glibc(const struct dynamic *module) {
  return dynamic_has_version(module, "GLIBC_PRIVATE");
}

static bool is_about_memory(const char *name) {
  static const char *const words[] = {"alloc",  "free",    "memalign", "map",
                                      "strdup", "strndup", "wcsdup"};
  for (; *name; name++)
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
      if (text_after(name, words[i])) return true;
  return false;
}

static enum provider provider_of(const struct dynamic *module, const char *name) {
  if (is_glibc(module)) return PROVIDER_GLIBC;
  if (dynamic_find(module, "__sanitizer_print_stack_trace") ||
      (is_about_memory(name) && dynamic_find(module, "malloc")))
    return PROVIDER_REPLACEMENT;
  if (is_preloaded(module)) return PROVIDER_PRELOADED;
  bool wraps_threads = text_after(name, "pthread_") &&
                       (dynamic_imports(module, "dlsym") || dynamic_imports(module, "dlvsym"));
  return *name == '_' || wraps_threads ? PROVIDER_REPLACEMENT : PROVIDER_UNRELATED;
}

static void *find_glibcs(const char *name, const char *versions, struct dynamic *module) {
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
    const ElfW(Sym) *symbol =
        dynamic_read_map(module, map) ? dynamic_symbol(module, name, versions) : NULL;
    if (symbol && is_glibc(module)) return dynamic_function(module, symbol);
  }
  return NULL;
}

void *interpose_find_glibcs(const char *name, const char *versions) {
  struct dynamic module;
  return find_glibcs(name, versions, &module);
}

/* Leaves the module in `module`. Before 2.34, parts of glibc may come later, with a plugin. */
static void *find_next(const struct hidden_definition *definition, struct dynamic *module) {
  const struct link_map *map = _r_debug.r_map;
  while (!is_runtime(map)) map = map->l_next;
  while ((map = next_initial(map))) {
    if (!dynamic_read_map(module, map)) continue;
    const ElfW(Sym) *symbol = dynamic_symbol(module, definition->name, definition->versions);
    if (symbol) return dynamic_function(module, symbol);
  }
  return find_glibcs(definition->name, definition->versions, module);
}

void *interpose_resolve(struct hidden_definition *definition) {
  struct dynamic module;
  void *next = find_next(definition, &module), *address = next;
  enum provider provider = next ? provider_of(&module, definition->name) : PROVIDER_UNRELATED;
  if (definition->list_form) {
    address = provider >= PROVIDER_REPLACEMENT
                  ? dynamic_function(&module, dynamic_symbol(&module, definition->list_form, NULL))
                  : NULL;
    if (!address) provider = PROVIDER_UNRELATED;
  }
  POKE(definition->provider, provider);
  STORE(definition->address, address);
  /* With no next one, it is in a library that only a plugin can see. The stand-in finds that. */
  STORE(definition->route, next && provider == PROVIDER_UNRELATED ? next : definition->stand_in);
  return address;
}

static struct hidden_definition *definition_named(const char *name) {
  if (text_after(name, "_Z")) return NULL; /* most names in a large program */
  for (struct hidden_definition *at = __start_hidden_definitions; at < __stop_hidden_definitions;
       at++)
    if (*at->name == *name && texts_match(at->name, name)) return at;
  return NULL;
}

static bool is_stood_in_for(struct hidden_definition *definition, enum provider least) {
  return definition && interpose_address(definition) && PEEK(definition->provider) >= least;
}

bool interpose_program_defines(const char *name) {
  struct dynamic program;
  return dynamic_read_map(&program, _r_debug.r_map) && dynamic_find(&program, name);
}

/* Whether a reference with no version can only come to that function, whichever modules it sees.
 * It gets the oldest version, where there are several. */
static bool has_no_rival(const char *name, const void *function) {
  bool is_found = false;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
    struct dynamic module;
    if (!dynamic_read_map(&module, map) || !dynamic_find(&module, name)) continue;
    const ElfW(Sym) *oldest = dynamic_symbol(&module, name, OLDEST_GLIBC_VERSION);
    if (!is_found)
      is_found =
          (oldest ? dynamic_function(&module, oldest) : dynamic_find(&module, name)) == function;
    else if (!is_glibc(&module))
      return false;
    if (!is_found) return false;
  }
  return is_found;
}

/* The program may have an `access` or a `readlink` of its own, which the runtime must not call. */
static void *glibcs_function(const struct reference *reference) {
  static struct dynamic glibc; /* most lead there already, and this is asked at every start */
  if (!glibc.tags) dynamic_read_holder(&glibc, interpose_find_glibcs("getpid", NULL));
  if (ELF64_ST_TYPE(reference->symbol->st_info) != STT_FUNC ||
      dynamic_access(&glibc.info, reference->target))
    return NULL;
  void *function =
      interpose_find_glibcs(reference->name, dynamic_version(reference->module, reference->symbol));
  return function == reference->target ? NULL : function;
}

/* A program that is linked with a sanitizer or an allocator names no version, and neither does a
 * library that was linked without glibc. A plugin that is loaded with RTLD_DEEPBIND finds glibc
 * before the runtime. */
static void *stand_in_for(const struct reference *reference) {
  if (reference->module->tags == _DYNAMIC) return glibcs_function(reference);
  if (!reference->target && dynamic_version(reference->module, reference->symbol)) return NULL;
  struct hidden_definition *definition = definition_named(reference->name);
  if (!is_stood_in_for(definition, PROVIDER_REPLACEMENT)) return NULL;
  struct dynamic module;
  void *next = find_next(definition, &module);
  bool leads_there =
      reference->target ? reference->target == next : has_no_rival(reference->name, next);
  return leads_there ? definition->stand_in : NULL;
}

void interpose_bind_modules(void) {
  static struct binder binder = {.wrapper_for = stand_in_for, .is_direct = true};
  next_initial(_r_debug.r_map);
  bind_new_modules(&binder);
}

/* A module's code lies before its dynamic section. */
bool interpose_is_ahead(uintptr_t code) {
  for (const struct link_map *map = _r_debug.r_map; !is_runtime(map); map = map->l_next)
    if (code >= map->l_addr && code < (uintptr_t)map->l_ld) return true;
  return false;
}

void *interpose_entry_for(void *handle, const char *name, void *(*find)(void *, const char *)) {
  struct hidden_definition *definition = definition_named(name);
  if (!is_stood_in_for(definition, PROVIDER_REPLACEMENT)) return NULL;
  struct dynamic module;
  const struct link_map *map = _r_debug.r_map->l_next;
  for (; !is_runtime(map); map = map->l_next)
    if (dynamic_read_map(&module, map) && dynamic_find(&module, name)) return NULL;
  /* Asked from here, it also forgets any earlier error. */
  if (find(handle, name) != find_next(definition, &module)) return NULL;
  dynamic_read_map(&module, map);
  return dynamic_function(&module, dynamic_symbol(&module, name, definition->versions));
}
