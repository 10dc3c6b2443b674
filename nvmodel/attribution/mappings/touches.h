/* Which arrays each loop touches: the mapping by which time that is no stall is split. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_MAPPINGS_TOUCHES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_MAPPINGS_TOUCHES_H

#include "nvmodel/process/call_path.h"

struct share {
  struct array *array;
  const struct alias *alias;
  double weight;
};

struct share_link {
  struct share share;
  struct share_link *next;
};

struct shares {
  struct share_link first; /* most have no other */
  double weight;
  bool knows_set;
  const struct array_set *set;
};

static inline const struct share *share_after(const struct share *share) {
  const struct share_link *next = ((const struct share_link *)share)->next;
  return next ? &next->share : NULL;
}

/* NULL has none. */
#define FOR_EACH_SHARE(item, shares)                                                               \
  for (const struct share *item = (shares) ? &(shares)->first.share : NULL; item;                  \
       item = share_after(item))

/* `fraction` of some time goes to `shares`, and the rest to no array. It is zero if they are NULL.
 */
struct split {
  struct shares *shares;
  double fraction;
};

/* Stalls explain at most this many times as much of other time: code that fills an array is not to
 * blame for a long computation that follows. */
enum { MOST_EXPLAINED = 3 };

static inline struct split split_by_stalls(struct shares *stalls, double other_time,
                                           double most_explained) {
  if (!stalls) return (struct split){0};
  double explained = stalls->weight * most_explained;
  return (struct split){stalls, other_time > explained ? explained / other_time : 1};
}

/* Memory with no origin is a library's own, such as that of OpenMP's teams. */
static inline bool is_programs_array(const struct array *array) {
  return array->is_uninstrumented || array->noun->file;
}

/* A construct counts as a loop here, since compilers put much of a worksharing loop's code on the
 * line of its pragma. */
static inline bool sas_is_loop(const struct sas *sas) {
  return sas->scope->kind == NOUN_LOOP || sas->scope->kind == NOUN_CONSTRUCT;
}

/* Maps any pointers to struct shares. Release it with g_hash_table_unref(). */
GHashTable *shares_table_new(void);
const void *shares_key_of_line(struct position at);
void shares_add(GHashTable *table, const void *key, struct share share);
/* NULL for one array. No share may be added afterwards. */
const struct array_set *shares_set(struct shares *shares, struct arrays *arrays);

struct touches;

struct touches *touches_new(void);
void touches_free(struct touches *touches);
void touches_add(struct touches *touches, const struct call_path *path, struct share share);
/* NULL if it touches none. */
struct shares *touches_of_line(const struct touches *touches, const struct call_path *path);
/* The arrays of the innermost scope that has some, which is `*owner`; NULL if there is none. */
struct shares *touches_of_scopes(const struct touches *touches, const struct call_path *path,
                                 const struct sas **owner);

#endif
