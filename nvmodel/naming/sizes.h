/* The peak size of each array in one process. */
#ifndef PARLANCE_NVMODEL_NAMING_SIZES_H
#define PARLANCE_NVMODEL_NAMING_SIZES_H

#include "nvmodel/naming/context.h"

/* Release it with g_hash_table_unref(). Its keys are the arrays that the process has. */
GHashTable *sizes_new(void);
void sizes_add_array(GHashTable *sizes, struct array *array);
void sizes_add_context(GHashTable *sizes, struct array *array, const struct segment_context *entry);
/* One that `takes_turns`: its peak is not added to those of the others. */
void sizes_add_turn(GHashTable *sizes, struct array *array, const struct segment_context *entry);
/* A thread uses a declared array under `sas`. Threads come one after the other. */
void sizes_add_use(GHashTable *sizes, struct array *array, const struct sas *sas,
                   const struct segment_thread *thread);
/* For arrays that several call paths allocate: takes what the segment's log of sizes shows to
 * have been live at once. Each `struct context` has been named. */
void sizes_add_log(GHashTable *sizes, const GArray *log, const GArray *contexts);
/* Adds the peaks to the arrays, for the process's life. */
void sizes_finish(GHashTable *sizes, uint64_t start_time, uint64_t end_time);

#endif
