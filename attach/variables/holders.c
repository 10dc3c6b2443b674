/* Keeps a tree of holders for each variable, and names each in the segment once it has memory. */
#include "attach/variables/holders.h"

#include "maprt/events/names.h"
#include "maprt/memory/contexts.h"
#include "nvmodel/containers/for_each.h"

static struct holder *find_or_add(GHashTable **table, const void *key, struct holder pattern) {
  if (!*table) *table = g_hash_table_new(NULL, NULL);
  struct holder *holder = g_hash_table_lookup(*table, key);
  if (!holder)
    g_hash_table_insert(*table, (void *)key, holder = g_memdup2(&pattern, sizeof pattern));
  return holder;
}

/* Where its owner is out of sight, a record would otherwise get a name in each function that it is
 * passed to. */
static const void *identity_of(const struct entry *entry, const struct type *type) {
  bool passes_record = entry->tag == DW_TAG_formal_parameter && type->kind != TYPE_CONTAINER &&
                       type_target(type)->kind == TYPE_RECORD && *type_target(type)->name;
  if (!passes_record) return GSIZE_TO_POINTER(entry->origin);
  g_autofree char *both =
      g_strdup_printf("%d %s %s", type->kind, type_target(type)->name, entry->name);
  return g_intern_string(both);
}

struct holder *holder_of_variable(const struct variables *module, const struct variable *variable,
                                  uint64_t place) {
  static GHashTable *modules;
  struct holder *all = find_or_add(&modules, module, (struct holder){0});
  const struct entry *entry = &variable->entry;
  const struct type *type = variable_type(module, variable);
  return find_or_add(&all->children, identity_of(entry, type),
                     (struct holder){.step = entry->name,
                                     .type = type,
                                     .place = place,
                                     .line = entry->line,
                                     .is_parameter = entry->tag == DW_TAG_formal_parameter});
}

static bool lead_to_same_record(const struct type *a, const struct type *b) {
  return a->kind == b->kind && (a->kind == TYPE_POINTER || a->kind == TYPE_CONTAINER) &&
         type_target(a)->kind == TYPE_RECORD && type_target(a)->entry == type_target(b)->entry;
}

struct holder *holder_within(struct holder *parent, const char *step, const struct type *type) {
  struct holder *known = parent->children ? g_hash_table_lookup(parent->children, step) : NULL;
  if (known) return known;
  for (struct holder *outer = parent; outer; outer = outer->parent)
    if (lead_to_same_record(outer->type, type)) return outer;
  return find_or_add(&parent->children, step,
                     (struct holder){.parent = parent, .step = step, .type = type});
}

uint32_t holder_context(struct holder *holder, enum context_kind kind) {
  if (holder->context) return holder->context;
  g_autoptr(GString) path = g_string_new(NULL);
  const struct holder *at = holder;
  for (; at->parent; at = at->parent) {
    g_string_prepend(path, at->step ? at->step : "[]");
    if (at->step) g_string_prepend_c(path, '.');
  }
  g_autofree char *text = g_strdup_printf("%u %s%s", at->line, at->step, path->str);
  return context_of_variable(&holder->context, kind, name_intern(NAME_VARIABLE, text, at->place));
}

bool type_has_pointers(const struct type *type) {
  enum { HAS_NONE = 1, HAS_SOME };
  static GHashTable *known;
  type = type_element(type);
  if (type->kind != TYPE_RECORD)
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ||
           type->kind == TYPE_CONTAINER;
  if (!known) known = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(known, type)) {
    /* First, so that damaged DWARF makes no endless descent. */
    g_hash_table_insert(known, (void *)type, GINT_TO_POINTER(HAS_NONE));
    FOR_EACH(const struct type_member, member, type_members(type)) {
      if (type_has_pointers(member->type))
        g_hash_table_insert(known, (void *)type, GINT_TO_POINTER(HAS_SOME));
    }
  }
  return g_hash_table_lookup(known, type) == GINT_TO_POINTER(HAS_SOME);
}
