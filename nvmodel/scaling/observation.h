/* What one run says about scaling: its time by part, split into the components of the model. */
#ifndef PARLANCE_NVMODEL_SCALING_OBSERVATION_H
#define PARLANCE_NVMODEL_SCALING_OBSERVATION_H

#include "nvmodel/containers/for_each.h"
#include "nvmodel/store/sql.h"

/* The key of the time that no part explains. That of the code outside constructs is empty. */
#define PART_OFF_PROCESSOR "-"

struct loop_figures {
  double busy, stalled; /* thread seconds in it, but not in its inner loops */
  double scattered;     /* the stalls at irregular and strided accesses */
  double iterations, samples;
};

/* An outermost construct or an array. A part's elapsed time is
 * busy / threads + serial * (1 - 1 / threads) + imbalance + synchronisation. */
struct figures {
  const char *name, *file; /* interned */
  int line;
  double busy, memory, locked;               /* thread seconds; the last two are within the first */
  double serial, imbalance, synchronisation; /* elapsed seconds */
  double iterations, meetings, working_set;
  GHashTable *loops; /* of struct loop_figures */
};

struct observation {
  const char *path, *command, *program, *host; /* interned */
  const char *failure;                         /* how it ended, unless that was well */
  int threads, processors;                     /* the latter is zero if unknown */
  double size;                                 /* zero until it is known */
  double seconds, samples, iterations, cache_bytes, shared_cache_bytes, preempted_share;
  GHashTable *parts, *arrays; /* of struct figures */
};

/* On failure, sets `*error` for the caller to free(). */
struct observation *observation_read(sqlite3 *profile, const char *path, char **error);
void observation_free(void *observation);

bool observation_is_oversubscribed(const struct observation *run);

/* All zero if TABLE has none of that key. */
const struct figures *figures_of(GHashTable *table, const char *key);

double figures_seconds(const struct figures *figures, int threads);

#endif
