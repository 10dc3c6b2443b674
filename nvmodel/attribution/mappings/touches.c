/* Sums bytes by array for each line, function, loop and construct. */
#include "nvmodel/attribution/mappings/touches.h"

#include "nvmodel/containers/maps.h"

/* Each table maps a key to its `struct shares`. The scopes' tables are keyed three times: by set
 * and the lines of its calls, by set alone, and by noun, for any call context. */
struct touches {
  GHashTable *of_line;
  /* A scope's own accesses. A loop's include those of its callees, outside the callees' loops. */
  GHashTable *own;
  /* The accesses of the loops inside a loop, in the same function. */
  GHashTable *nested;
  /* The sets with accesses that cannot be told apart by the lines of their calls. */
  GHashTable *blurred;
};

static void free_shares(void *value) {
  struct shares *shares = value;
  for (struct share_link *link = shares->first.next, *next; link; link = next) {
    next = link->next;
    g_free(link);
  }
  g_free(shares);
}

GHashTable *shares_table_new(void) {
  return g_hash_table_new_full(hash_pair, NULL, NULL, free_shares);
}

struct touches *touches_new(void) {
  struct touches *touches = g_new(struct touches, 1);
  *touches = (struct touches){shares_table_new(), shares_table_new(), shares_table_new(),
                              g_hash_table_new(NULL, NULL)};
  return touches;
}

void touches_free(struct touches *touches) {
  g_hash_table_unref(touches->of_line);
  g_hash_table_unref(touches->own);
  g_hash_table_unref(touches->nested);
  g_hash_table_unref(touches->blurred);
  g_free(touches);
}

/* The functions of one macro share a line. */
const void *shares_key_of_line(struct position at) {
  const struct noun *function = at.scope ? at.scope->function : NULL;
  return pair_key(function ? function->id : 0, at.line);
}

void shares_add(GHashTable *table, const void *key, struct share share) {
  const struct share_link fresh = {{share.array, share.alias, 0}, NULL};
  struct shares *shares = g_hash_table_lookup(table, key);
  if (!shares) {
    shares = g_memdup2(&(struct shares){.first = fresh}, sizeof *shares);
    g_hash_table_insert(table, (void *)key, shares);
  }
  struct share_link *link = &shares->first;
  for (; link->share.array != share.array || link->share.alias != share.alias; link = link->next)
    if (!link->next) link->next = g_memdup2(&fresh, sizeof fresh);
  link->share.weight += share.weight;
  shares->weight += share.weight;
}

const struct array_set *shares_set(struct shares *shares, struct arrays *arrays) {
  if (shares->knows_set) return shares->set;
  GPtrArray *members = g_ptr_array_new();
  FOR_EACH_SHARE(share, shares) { g_ptr_array_add(members, share->array); }
  shares->knows_set = true;
  return shares->set = arrays_set(arrays, members);
}

static const void *key_of_call(const void *key, const struct call_path *path) {
  return GSIZE_TO_POINTER(~GPOINTER_TO_SIZE(key) + path->call_lines);
}

static void add_to_scope(struct touches *touches, GHashTable *table, const struct sas *sas,
                         const struct call_path *path, struct share share) {
  shares_add(table, sas, share);
  shares_add(table, sas->scope, share);
  if (sas->scope->function == path->called)
    shares_add(table, key_of_call(sas, path), share);
  else
    g_hash_table_add(touches->blurred, (void *)sas);
}

void touches_add(struct touches *touches, const struct call_path *path, struct share share) {
  const struct sas *sas = path->sas;
  if (!sas || share.weight <= 0) return;
  const void *line = shares_key_of_line(path->at);
  shares_add(touches->of_line, line, share);
  shares_add(touches->of_line, key_of_call(line, path), share);
  if (!sas_is_loop(sas)) add_to_scope(touches, touches->own, sas, path, share);
  while (sas && !sas_is_loop(sas)) sas = sas->parent;
  if (!sas) return;
  add_to_scope(touches, touches->own, sas, path, share);
  while ((sas = sas->parent) && sas_is_loop(sas))
    add_to_scope(touches, touches->nested, sas, path, share);
}

static struct shares *own_or_nested(const struct touches *touches, const void *key) {
  struct shares *shares = g_hash_table_lookup(touches->own, key);
  return shares ? shares : g_hash_table_lookup(touches->nested, key);
}

static struct shares *of_scope(const struct touches *touches, const struct sas *sas,
                               const struct call_path *path) {
  struct shares *shares = NULL;
  if (sas->scope->function == path->called && !g_hash_table_contains(touches->blurred, sas))
    shares = own_or_nested(touches, key_of_call(sas, path));
  if (!shares) shares = own_or_nested(touches, sas);
  return shares ? shares : own_or_nested(touches, sas->scope);
}

struct shares *touches_of_line(const struct touches *touches, const struct call_path *path) {
  const void *line = shares_key_of_line(path->at);
  struct shares *shares = g_hash_table_lookup(touches->of_line, key_of_call(line, path));
  return shares ? shares : g_hash_table_lookup(touches->of_line, line);
}

/* A function's accesses outside loops count only for its own time outside loops: one `a[0]` in
 * `main` is not to blame for all that `main` calls. */
struct shares *touches_of_scopes(const struct touches *touches, const struct call_path *path,
                                 const struct sas **owner) {
  for (*owner = path->sas; *owner; *owner = (*owner)->parent) {
    if (*owner != path->sas && !sas_is_loop(*owner)) continue;
    struct shares *shares = of_scope(touches, *owner, path);
    if (shares) return shares;
  }
  return NULL;
}
