/* Matches the units' calls with their definitions, as the linker did. */
#include "nvmodel/attribution/links.h"

#include <string.h>

struct resolution {
  const GPtrArray *modules;
  struct links links;
  GHashTable *defined, *plain_callees;
  const char *linked_in; /* code without probes that shares a binary with probed code */
  const char *sharer;    /* code without probes that names a variable of the program's */
  bool shares;
};

typedef void link_visitor(struct resolution *resolution, uint32_t kind, const char *name,
                          const char *other);

static void keep_first(const char **first, const char *name) {
  if (!*first || strcmp(name, *first) < 0) *first = name;
}

static void visit_links(struct resolution *resolution, link_visitor *visit) {
  for (unsigned i = 0; i < resolution->modules->len; i++) {
    const struct module *module = resolution->modules->pdata[i];
    GHashTableIter units;
    g_hash_table_iter_init(&units, module->units);
    for (void *unit; g_hash_table_iter_next(&units, NULL, &unit);) {
      const struct unit_table *table = &((const struct unit *)unit)->table;
      for (const struct table_link *link = table->links;
           link < table->links + table->header->link_count; link++)
        visit(resolution, link->kind, table_text(table, link->name),
              table_text(table, link->other));
    }
  }
}

/* A binary with no probes whose dynamic symbols have this one; NULL if there is none. */
static const struct module *plain_module_with(const GPtrArray *modules, const char *symbol,
                                              bool is_function) {
  for (unsigned i = 0; *symbol && i < modules->len; i++) {
    struct module *module = modules->pdata[i];
    if (!g_hash_table_size(module->units) && module_has_symbol(module, symbol, is_function))
      return module;
  }
  return NULL;
}

static void add_definition(struct resolution *resolution, uint32_t kind, const char *name,
                           const char *other G_GNUC_UNUSED) {
  if (kind == LINK_DEFINES) g_hash_table_add(resolution->defined, (void *)name);
}

static void add_call(struct resolution *resolution, bool has_pointers, const char *symbol,
                     const char *name) {
  if (*symbol && g_hash_table_contains(resolution->defined, symbol)) {
    g_hash_table_add(resolution->links.probed_callees, (void *)name);
    return;
  }
  g_hash_table_add(resolution->plain_callees, (void *)name);
  keep_first(&resolution->links.foreign, name);
  if (has_pointers) keep_first(&resolution->links.far_reaching, name);
  if (*symbol && !plain_module_with(resolution->modules, symbol, true))
    keep_first(&resolution->linked_in, name);
}

static void add_use(struct resolution *resolution, uint32_t kind, const char *name,
                    const char *other) {
  if (kind == LINK_CALLS || kind == LINK_CALLS_WITH_POINTERS)
    add_call(resolution, kind == LINK_CALLS_WITH_POINTERS, name, other);
  if (kind != LINK_SHARES) return;
  resolution->shares = true;
  const struct module *module = plain_module_with(resolution->modules, name, false);
  if (module) keep_first(&resolution->sharer, file_name(module->path));
}

static gboolean is_in(void *name, void *unused G_GNUC_UNUSED, void *set) {
  return g_hash_table_contains(set, name);
}

static GHashTable *new_set(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

struct links links_resolve(const GPtrArray *modules) {
  g_autoptr(GHashTable) defined = new_set(), plain_callees = new_set();
  struct resolution resolution = {
      modules, {.probed_callees = new_set()}, defined, .plain_callees = plain_callees};
  struct links *links = &resolution.links;
  visit_links(&resolution, add_definition);
  visit_links(&resolution, add_use);
  /* Overloads share a name. */
  g_hash_table_foreach_remove(links->probed_callees, is_in, plain_callees);
  for (unsigned i = 0; i < modules->len; i++) {
    const struct module *module = modules->pdata[i];
    if (module->plain_unit) keep_first(&resolution.linked_in, module->plain_unit);
  }
  if (!links->far_reaching && resolution.shares) links->far_reaching = resolution.linked_in;
  if (!links->far_reaching) links->far_reaching = resolution.sharer;
  if (!g_hash_table_contains(defined, "main")) links->far_reaching = "main";
  if (!links->foreign) links->foreign = links->far_reaching;
  return *links;
}

void links_clear(struct links *links) { g_hash_table_unref(links->probed_callees); }
