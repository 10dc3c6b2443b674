/* Which arrays each loop touches: the mapping by which time that is no stall is split. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_TOUCHES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_TOUCHES_H

#include "nvmodel/attribution/process.h"
#include "nvmodel/attribution/situation.h"

struct share {
  struct array *array;
  const struct alias *alias;
  double weight;
};

struct shares {
  GArray *each; /* struct share */
  double weight;
  bool knows_set;
  const struct array_set *set;
};

/* Maps any pointers to struct shares. Release it with g_hash_table_unref(). */
GHashTable *shares_table_new(void);
const void *shares_key_of_line(struct position at);
void shares_add(GHashTable *table, const void *key, struct share share);
/* NULL for one array. No share may be added afterwards. */
const struct array_set *shares_set(struct shares *shares, struct arrays *arrays);

struct touches;

struct touches *touches_new(void);
void touches_free(struct touches *touches);
void touches_add(struct touches *touches, const struct situation *situation, struct share share);
/* The arrays that time spent in this situation counts for; NULL if none. */
struct shares *touches_find(const struct touches *touches, const struct situation *situation);

#endif
