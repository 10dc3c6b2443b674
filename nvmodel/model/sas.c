/* Keeps the sets of active sentences as a tree of nouns. */
#include "nvmodel/model/sas.h"

static guint hash_sas(const void *key) {
  const struct sas *sas = key;
  return (sas->parent ? sas->parent->id : 0) * 2654435761U + sas->scope->id;
}

static gboolean is_same_sas(const void *left, const void *right) {
  const struct sas *a = left, *b = right;
  return a->parent == b->parent && a->scope == b->scope;
}

struct sas_table *sas_table_new(void) {
  struct sas_table *table = g_new(struct sas_table, 1);
  table->all = g_ptr_array_new_with_free_func(g_free);
  table->interned = g_hash_table_new(hash_sas, is_same_sas);
  return table;
}

void sas_table_free(struct sas_table *table) {
  g_hash_table_unref(table->interned);
  g_ptr_array_unref(table->all);
  g_free(table);
}

static const struct sas *intern(struct sas_table *table, const struct sas *parent,
                                const struct noun *scope) {
  struct sas wanted = parent ? *parent : (struct sas){0};
  wanted.parent = parent;
  wanted.scope = scope;
  struct sas *sas = g_hash_table_lookup(table->interned, &wanted);
  if (sas) return sas;
  sas = g_memdup2(&wanted, sizeof wanted);
  g_ptr_array_add(table->all, sas);
  sas->id = table->all->len;
  if (scope->kind == NOUN_FUNCTION) sas->function = scope;
  if (scope->kind == NOUN_LOOP) sas->loop = scope;
  if (scope->kind == NOUN_CONSTRUCT) sas->construct = scope;
  if (scope->kind == NOUN_PHASE) sas->phase = scope;
  if (scope->kind == NOUN_SENTENCE) sas->sentence = scope;
  g_hash_table_add(table->interned, sas);
  return sas;
}

const struct sas *sas_enter(struct sas_table *table, const struct sas *sas,
                            const struct noun *scope) {
  if (!scope || (sas && sas->scope == scope)) return sas;
  return intern(table, sas_enter(table, sas, scope->parent), scope);
}

const struct sas *sas_enter_within(struct sas_table *table, const struct sas *sas,
                                   const struct noun *scope) {
  return sas && sas->scope == scope ? sas : intern(table, sas, scope);
}
