/* The costs of one thread, summed by key: its rows of the profile's `cost` table. */
#ifndef PARLANCE_NVMODEL_MODEL_COSTS_H
#define PARLANCE_NVMODEL_MODEL_COSTS_H

#include "nvmodel/definitions/verbs.h"
#include "nvmodel/model/arrays.h"
#include "nvmodel/model/sas.h"

struct cost {
  /* The key. */
  enum cost_verb verb;
  const struct sas *sas, *cause;
  const struct source_file *file;
  uint32_t line;
  struct array *array;
  const char *field; /* interned */
  uint32_t pattern;
  uint64_t stride;
  const struct alias *alias;
  const struct array_set *among;
  const struct noun *object;
  uint32_t peer;                        /* one more than the other rank; zero if there is none */
  const char *buffering, *file_pattern; /* of a file call; interned */

  double seconds;
  uint64_t bytes;
  double line_bytes; /* of the cache lines that those bytes are in; zero if unknown */
  double count;
  uint64_t system_calls; /* that file calls made to move their bytes */
  bool is_estimated;
};

struct costs {
  GPtrArray *rows;
  GHashTable *by_key;
};

/* The bytes by which reads or writes get their share of time. */
double cost_weight(const struct cost *cost);
struct cost cost_share(const struct cost *whole, double share);

struct costs *costs_new(void);
void costs_free(struct costs *costs);
/* An array that has a cost is shown. */
void costs_add(struct costs *costs, const struct cost *cost);
/* The same cost with no key but the verb, array, pattern, stride and loop, which for a wait is that
 * of its cause. SET_OF_LOOP gathers the one set that stands for all with the same innermost loop.
 */
struct cost cost_by_loop(const struct cost *cost, GHashTable *set_of_loop);

#endif
