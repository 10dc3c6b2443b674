/* The peak size of each array in one process. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_SIZES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_SIZES_H

#include "format/segment.h"
#include "nvmodel/model/arrays.h"
#include "nvmodel/model/sas.h"

/* Release it with g_hash_table_unref(). Its keys are the arrays that the process has. */
GHashTable *sizes_new(void);
void sizes_add_array(GHashTable *sizes, struct array *array);
void sizes_add_context(GHashTable *sizes, struct array *array, const struct segment_context *entry);
/* A thread uses a declared array under `sas`. Threads come one after the other. */
void sizes_add_use(GHashTable *sizes, struct array *array, const struct sas *sas,
                   const struct segment_thread *thread);
/* Adds the peaks to the arrays. */
void sizes_finish(GHashTable *sizes);

#endif
