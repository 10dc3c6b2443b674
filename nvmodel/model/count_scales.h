/* A search counts in a scope for only part of the time spent there. It leaves those shares among
 * the segments, and the merge scales the counts up to the whole run by them. */
#ifndef PARLANCE_NVMODEL_MODEL_COUNT_SCALES_H
#define PARLANCE_NVMODEL_MODEL_COUNT_SCALES_H

#include "nvmodel/model/sas.h"

#include <stdint.h>

#define COUNT_SCALES_FILE "counted-shares"

/* Adds to the file's text that SHARE of the time in the function was counted: of its scope at LINE,
 * or with a LINE of zero, of all of it. The function "" stands for any other. */
void count_scales_describe(GString *text, const char *function, unsigned line, double share);

/* NULL if the run had no search. Release it with g_hash_table_unref(). */
GHashTable *count_scales_read(const char *segment_folder);

/* What to multiply a count under SAS by, which came in so many REPORTS. */
double count_scales_find(GHashTable *scales, const struct sas *sas, uint64_t reports);

#endif
