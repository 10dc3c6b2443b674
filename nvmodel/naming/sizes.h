/* The peak size of each array in one process. */
#ifndef PARLANCE_NVMODEL_NAMING_SIZES_H
#define PARLANCE_NVMODEL_NAMING_SIZES_H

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
/* What the log of holdings says of an array's peak. */
struct logged_peak {
  uint64_t seen;
  uint64_t most;  /* with the growth after the log's end */
  uint64_t error; /* of both */
  uint64_t sum;   /* of its contexts' peaks */
};

void sizes_add_logged_peak(GHashTable *sizes, struct array *array, struct logged_peak peak);
/* Adds the peaks to the arrays, for the process's life. */
void sizes_finish(GHashTable *sizes, uint64_t start_time, uint64_t end_time);

#endif
