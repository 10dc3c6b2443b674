/* How each site goes through memory, and which sites a stall on an array belongs to. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_MAPPINGS_ACCESSES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_MAPPINGS_ACCESSES_H

#include "nvmodel/model/costs.h"
#include "nvmodel/process/process.h"

struct accesses;

struct accesses *accesses_new(const struct process *process);
void accesses_free(struct accesses *accesses);

/* Takes the reads or writes of one of a count record's sites, with their array and bytes, and fills
 * in their alias, field, pattern, stride and cache lines. */
void accesses_describe(struct accesses *accesses, const struct segment_record *record,
                       const struct table_site *site, struct cost *cost);

/* For a site with VERB_SHAPES. */
void accesses_learn_bounds(const struct accesses *accesses, const struct segment_record *record,
                           const struct table_site *site, struct array *array);

/* Shares a stall out among the sites that were described near it. `offset` is into the block,
 * and NULL if unknown. */
void accesses_add_stall(const struct accesses *accesses, const struct cost *stall,
                        const uint64_t *offset, struct costs *costs);

#endif
