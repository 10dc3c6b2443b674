/* A site is in an array's focus if it names the array. Where only the run can tell what a site
 * touches, it is in focus if it lies in a loop in which the array was seen. */
#include "nvmodel/focus/focus.h"

#include "nvmodel/binary/elf/elf_file.h"
#include "nvmodel/binary/elf/unit_table.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/definitions/expansion.h"
#include "nvmodel/model/nouns.h"
#include "nvmodel/store/sql.h"

struct lines {
  const char *file; /* interned, and without its folder */
  uint32_t first, last;
};

struct focus {
  const char *name;
  bool is_known;
  GArray *seen_at;      /* struct lines */
  GHashTable *binaries; /* the paths that have been read */
};

static const char seen_at_sql[] =
    "SELECT DISTINCT f.path, coalesce(l.line, c.line), coalesce(l.last_line, c.line) "
    "FROM noun n LEFT JOIN cost c ON c.array = n.id AND c.among IS NULL "
    "  AND c.verb IN (SELECT id FROM verb WHERE name IN ($TOUCH_VERBS)) "
    "LEFT JOIN sas s ON s.id = c.sas "
    "LEFT JOIN noun l ON l.id = s.loop AND l.function = s.function "
    "LEFT JOIN file f ON f.id = coalesce(l.file, c.file) "
    "WHERE n.kind = 'array' AND n.name = ?1";

static void read_places_seen(struct focus *focus, sqlite3 *snapshot) {
  g_autofree char *sql = definitions_expand(seen_at_sql);
  sqlite3_stmt *rows = sql_prepare(snapshot, sql);
  sqlite3_bind_text(rows, 1, focus->name, -1, SQLITE_STATIC);
  while (sqlite3_step(rows) == SQLITE_ROW) {
    const char *path = sql_text_at(rows, 0);
    focus->is_known = true;
    if (!path) continue;
    struct lines lines = {g_intern_string(file_name(path)), sqlite3_column_int(rows, 1),
                          sqlite3_column_int(rows, 2)};
    g_array_append_val(focus->seen_at, lines);
  }
  sqlite3_finalize(rows);
}

struct focus *focus_new(const char *name, sqlite3 *snapshot) {
  struct focus *focus = g_new(struct focus, 1);
  *focus = (struct focus){name, false, g_array_new(FALSE, FALSE, sizeof(struct lines)),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  if (snapshot) read_places_seen(focus, snapshot);
  return focus;
}

void focus_free(struct focus *focus) {
  g_array_unref(focus->seen_at);
  g_hash_table_unref(focus->binaries);
  g_free(focus);
}

bool focus_is_known(const struct focus *focus) { return focus->is_known; }

static bool is_the_function(const struct focus *focus, const struct unit_table *table,
                            const struct table_scope *scope) {
  const char *name = table_text(table, scope->name);
  return scope->kind == SCOPE_FUNCTION &&
         (g_str_equal(name, focus->name) || g_str_equal(unqualified(name), focus->name));
}

/* Parents and callees come before the scopes that refer to them. */
static bool *scopes_in_function(struct focus *focus, const struct unit_table *table) {
  bool *is_inside = g_new0(bool, table->header->scope_count);
  for (uint32_t i = 0; i < table->header->scope_count; i++) {
    const struct table_scope *scope = &table->scopes[i];
    is_inside[i] = is_the_function(focus, table, scope) ||
                   (scope->parent < i && is_inside[scope->parent]) ||
                   (scope->kind == SCOPE_CALLED && scope->callee < i && is_inside[scope->callee]);
    focus->is_known |= is_inside[i];
  }
  return is_inside;
}

static bool was_seen_at(const struct focus *focus, const char *path, uint32_t line) {
  FOR_EACH(const struct lines, lines, path ? focus->seen_at : NULL) {
    if (line >= lines->first && line <= lines->last && g_str_equal(file_name(path), lines->file))
      return true;
  }
  return false;
}

static bool may_touch_array(const struct focus *focus, const struct unit_table *table,
                            const struct table_site *site) {
  const char *name = focus->is_known ? unqualified(focus->name) : focus->name;
  if (site->array != TABLE_NONE)
    return g_str_equal(table_text(table, table->arrays[site->array].name), name);
  return g_str_equal(table_text(table, site->name), name) ||
         was_seen_at(focus, table_path(table, site->file), site->line);
}

static void want(bool *wanted, uint32_t slot) {
  if (slot != TABLE_NONE) wanted[slot] = true;
}

static void want_scope(bool *wanted, const struct table_scope *scope) {
  want(wanted, scope->entries_slot);
  want(wanted, scope->iterations_slot);
}

static bool *wanted_slots(struct focus *focus, const struct unit_table *table) {
  g_autofree bool *is_inside = scopes_in_function(focus, table);
  bool *wanted = g_new0(bool, table->header->slot_count);
  for (uint32_t i = 0; i < table->header->scope_count; i++)
    if (is_inside[i]) want_scope(wanted, &table->scopes[i]);
  for (uint32_t i = 0; i < table->header->site_count; i++) {
    const struct table_site *site = &table->sites[i];
    bool has_scope = site->scope != TABLE_NONE;
    if (!(has_scope && is_inside[site->scope]) && !may_touch_array(focus, table, site)) continue;
    want(wanted, site->slot);
    want(wanted, site->stride_slot);
    if (has_scope) want_scope(wanted, &table->scopes[site->scope]);
  }
  return wanted;
}

static void add_unit(struct focus *focus, const struct unit_table *table, GArray *orders) {
  g_autofree bool *wanted = wanted_slots(focus, table);
  uint32_t count = table->header->slot_count;
  for (uint32_t slot = 0; slot < count;) {
    if (!wanted[slot++]) continue;
    struct control_order order = {.kind = ORDER_SLOTS, .number = --slot};
    order.value.integer = (int64_t)table->header->unit_id;
    for (uint32_t bit = 0; bit < CONTROL_SLOTS && slot < count; bit++, slot++)
      ((uint8_t *)order.text)[bit / 8] |= wanted[slot] << bit % 8;
    g_array_append_val(orders, order);
  }
}

static void add_binary(struct focus *focus, const char *path, GArray *orders) {
  const char *fault;
  if (!g_hash_table_add(focus->binaries, g_strdup(path))) return;
  struct elf_file *file = elf_file_open(path, &fault);
  if (!file) return;
  g_autoptr(GBytes) section = elf_file_section(file, TABLE_SECTION);
  g_autoptr(GArray) tables = unit_tables_read(section, &fault);
  FOR_EACH(const struct unit_table, table, tables) { add_unit(focus, table, orders); }
  elf_file_close(file);
}

static bool has_units(const struct segment_file *segment, uint32_t module) {
  for (unsigned i = 0; i < segment->units->len; i++)
    if (g_array_index(segment->units, struct segment_unit, i).module == module) return true;
  return false;
}

void focus_find_slots(struct focus *focus, const struct segment_file *segment, GArray *orders) {
  FOR_EACH(const struct segment_module, module, segment->modules) {
    if (has_units(segment, module->id)) add_binary(focus, module->path, orders);
  }
}
