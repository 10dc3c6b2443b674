/* Spreads what the segment says of each check over the scopes that it chooses for. */
#include "nvmodel/process/checks.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

static bool raise_coverage(uint8_t *coverage, uint8_t least) {
  if (*coverage >= least) return false;
  *coverage = least;
  return true;
}

static uint8_t *coverage_of(struct process *process, const struct unit *unit) {
  uint8_t *scopes = g_hash_table_lookup(process->coverage, unit);
  if (!scopes)
    g_hash_table_insert(process->coverage, (void *)unit,
                        scopes = g_new0(uint8_t, unit->table.header->scope_count));
  return scopes;
}

static void note_check(struct process *process, const struct segment_check *check) {
  const struct numbered_unit *found = process_unit(process, check->id);
  if (!found) return;
  const struct unit_table *table = &found->unit->table;
  uint64_t index = check->id - found->first_slot - table->header->slot_count;
  if (index >= table->header->check_count || table->checks[index].scope == TABLE_NONE) return;
  raise_coverage(&coverage_of(process, found->unit)[table->checks[index].scope],
                 check->is_closed ? NEVER_PROBED : SOMETIMES_PROBED);
}

/* Returns whether it has reached another function, whose scopes may have come before. */
static bool spread(const struct unit_table *table, uint8_t *scopes) {
  bool has_reached = false;
  for (uint32_t i = 0; i < table->header->scope_count; i++) {
    const struct table_scope *scope = &table->scopes[i];
    if (scope->parent != TABLE_NONE) raise_coverage(&scopes[i], scopes[scope->parent]);
    if (scope->kind == SCOPE_CALLED && table->scopes[scope->callee].kind == SCOPE_FUNCTION)
      has_reached |= raise_coverage(&scopes[scope->callee], scopes[i]);
  }
  return has_reached;
}

/* A call of an inline function may reach any unit's copy, which then has the caller's weight. */
static bool spread_across_units(struct process *process) {
  g_autoptr(GHashTable) callees = g_hash_table_new(NULL, NULL);
  FOR_EACH_ENTRY(entry, process->coverage) {
    const struct unit *unit = entry.key;
    uint8_t *scopes = entry.value;
    while (spread(&unit->table, scopes)) continue;
    for (uint32_t i = 0; i < unit->table.header->scope_count; i++)
      if (scopes[i] && unit->table.scopes[i].kind == SCOPE_CALLED)
        g_hash_table_add(callees, unit->scopes[unit->table.scopes[i].callee]);
  }
  if (!g_hash_table_size(callees)) return false;
  bool has_reached = false;
  FOR_EACH(const struct numbered_unit, numbered, process->units) {
    const struct unit *unit = numbered->unit;
    for (uint32_t i = 0; i < unit->table.header->scope_count; i++)
      if (unit->table.scopes[i].kind == SCOPE_FUNCTION &&
          g_hash_table_contains(callees, unit->scopes[i]))
        has_reached |= raise_coverage(&coverage_of(process, unit)[i], SOMETIMES_PROBED);
  }
  return has_reached;
}

void process_resolve_checks(struct process *process) {
  FOR_EACH(const struct segment_check, check, process->segment->checks) {
    note_check(process, check);
  }
  while (spread_across_units(process)) continue;
  FOR_EACH_ENTRY(entry, process->coverage) {
    const struct unit *unit = entry.key;
    const uint8_t *scopes = entry.value;
    for (uint32_t i = 0; i < unit->table.header->scope_count; i++)
      if (scopes[i] && unit->table.scopes[i].kind == SCOPE_LOOP)
        unit->scopes[i]->may_run_clean = true;
  }
}

enum coverage process_coverage(const struct process *process, const struct unit *unit,
                               uint32_t scope) {
  const uint8_t *scopes = g_hash_table_lookup(process->coverage, unit);
  return scopes && scope != TABLE_NONE ? scopes[scope] : ALWAYS_PROBED;
}
