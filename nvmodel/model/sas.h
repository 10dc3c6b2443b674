/* Sets of active sentences in terms of nouns, interned so that equal sets have one address. */
#ifndef PARLANCE_NVMODEL_MODEL_SAS_H
#define PARLANCE_NVMODEL_MODEL_SAS_H

#include "nvmodel/model/nouns.h"

/* NULL is the empty set. */
struct sas {
  const struct sas *parent;
  const struct noun *scope;
  uint32_t id;
  const struct noun *function, *loop, *construct, *phase,
      *sentence; /* the innermost of each kind */
};

struct sas_table {
  GPtrArray *all; /* ids count from one */
  GHashTable *interned;
};

struct sas_table *sas_table_new(void);
void sas_table_free(struct sas_table *table);

/* Adds `scope`, which may be NULL, and the scopes around it that `sas` does not already end in. */
const struct sas *sas_enter(struct sas_table *table, const struct sas *sas,
                            const struct noun *scope);
/* The same, where the scopes around it are known to be in the set. */
const struct sas *sas_enter_within(struct sas_table *table, const struct sas *sas,
                                   const struct noun *scope);

#endif
