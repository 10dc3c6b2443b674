/* Sums bytes by array for each line, function, loop and construct. */
#include "nvmodel/attribution/touches.h"

/* Each table maps a key to its `struct shares`. The scopes' tables are keyed twice: by set, for one
 * call context, and by noun, for any. */
struct touches {
  GHashTable *of_line;
  /* A scope's own accesses. A loop's include those of its callees, outside the callees' loops. */
  GHashTable *own;
  /* The accesses of the loops inside a loop, in the same function. */
  GHashTable *nested;
};

static void free_shares(void *value) {
  struct shares *shares = value;
  g_array_unref(shares->each);
  g_free(shares);
}

GHashTable *shares_table_new(void) { return g_hash_table_new_full(NULL, NULL, NULL, free_shares); }

struct touches *touches_new(void) {
  struct touches *touches = g_new(struct touches, 1);
  touches->of_line = shares_table_new();
  touches->own = shares_table_new();
  touches->nested = shares_table_new();
  return touches;
}

void touches_free(struct touches *touches) {
  g_hash_table_unref(touches->of_line);
  g_hash_table_unref(touches->own);
  g_hash_table_unref(touches->nested);
  g_free(touches);
}

/* The functions of one macro share a line. */
const void *shares_key_of_line(struct position at) {
  const struct noun *function = at.scope ? at.scope->function : NULL;
  return GSIZE_TO_POINTER((uint64_t)(function ? function->id : 0) << 32 | at.line);
}

void shares_add(GHashTable *table, const void *key, struct share share) {
  struct shares *shares = g_hash_table_lookup(table, key);
  if (!shares) {
    shares = g_new0(struct shares, 1);
    shares->each = g_array_new(FALSE, FALSE, sizeof share);
    g_hash_table_insert(table, (void *)key, shares);
  }
  shares->weight += share.weight;
  for (unsigned i = 0; i < shares->each->len; i++) {
    struct share *known = &g_array_index(shares->each, struct share, i);
    if (known->array != share.array || known->alias != share.alias) continue;
    known->weight += share.weight;
    return;
  }
  g_array_append_val(shares->each, share);
}

const struct array_set *shares_set(struct shares *shares, struct arrays *arrays) {
  if (shares->knows_set) return shares->set;
  GPtrArray *members = g_ptr_array_new();
  for (unsigned i = 0; i < shares->each->len; i++)
    g_ptr_array_add(members, g_array_index(shares->each, struct share, i).array);
  shares->knows_set = true;
  return shares->set = arrays_set(arrays, members);
}

static void add_to_scope(GHashTable *table, const struct sas *sas, struct share share) {
  shares_add(table, sas, share);
  shares_add(table, sas->scope, share);
}

void touches_add(struct touches *touches, const struct situation *situation, struct share share) {
  const struct sas *sas = situation->sas;
  if (!sas || share.weight <= 0) return;
  shares_add(touches->of_line, shares_key_of_line(situation->at), share);
  if (!sas_is_loop(sas)) add_to_scope(touches->own, sas, share);
  while (sas && !sas_is_loop(sas)) sas = sas->parent;
  if (!sas) return;
  add_to_scope(touches->own, sas, share);
  while ((sas = sas->parent) && sas_is_loop(sas)) add_to_scope(touches->nested, sas, share);
}

static struct shares *of_scope(const struct touches *touches, const struct sas *sas) {
  struct shares *shares = g_hash_table_lookup(touches->own, sas);
  if (!shares) shares = g_hash_table_lookup(touches->nested, sas);
  if (!shares) shares = g_hash_table_lookup(touches->own, sas->scope);
  if (!shares) shares = g_hash_table_lookup(touches->nested, sas->scope);
  return shares;
}

struct shares *touches_of_line(const struct touches *touches, struct position at) {
  return g_hash_table_lookup(touches->of_line, shares_key_of_line(at));
}

/* A function's accesses outside loops count only for its own time outside loops: one `a[0]` in
 * `main` is not to blame for all that `main` calls. */
struct shares *touches_of_scopes(const struct touches *touches, const struct sas *sas,
                                 const struct sas **owner) {
  for (*owner = sas; *owner; *owner = (*owner)->parent) {
    struct shares *shares = *owner == sas || sas_is_loop(*owner) ? of_scope(touches, *owner) : NULL;
    if (shares) return shares;
  }
  return NULL;
}
