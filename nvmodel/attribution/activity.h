/* Where in each array, and when, one thread was busy: its rows of `part`, `spot` and
 * `history`. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_ACTIVITY_H
#define PARLANCE_NVMODEL_ATTRIBUTION_ACTIVITY_H

#include "nvmodel/attribution/call_costs.h"
#include "nvmodel/attribution/kernel_costs.h"
#include "nvmodel/attribution/mappings/touches.h"
#include "nvmodel/naming/naming.h"

struct history {
  double seconds[SEGMENT_TIME_BINS], stall_seconds[SEGMENT_TIME_BINS];
};

/* An address at which samples were held up. */
struct stall_address {
  const struct array *array; /* NULL for memory with no name */
  struct call_path path;
  const struct segment_record *record;
  double seconds;
};

/* From the first time that a set of sentences was seen to the last, in SPAN_UNITs. */
struct span {
  uint32_t first, last;
};

struct activity {
  GHashTable *spans; /* struct span, by sas */
  GArray *stall_addresses;
  GHashTable *heat_samples; /* a GArray for each array */
  GHashTable *histories;    /* struct history, by array; NULL is no array */
  double start, bin_seconds;
  unsigned scale;
  GHashTable *splits; /* by node, the struct shares of its samples that no array held up */
  struct call_costs *calls;
  GArray *kernel_costs;
};

/* All the threads of a process have the scale that this gives. */
unsigned history_scale(const struct segment_file *segment);

struct activity *activity_new(const struct segment_file *segment, unsigned scale);
void activity_free(struct activity *activity);
/* Takes the span of a sample or of a RECORD_SPAN, for a map of `struct span`. */
void spans_extend(GHashTable *spans, const void *key, uint64_t moments);

/* The history knows no instruction, so it is split as the samples under the same node were. */
void activity_note_split(struct activity *activity, uint32_t node, struct split split,
                         double seconds);
void activity_add_span(struct activity *activity, const struct sas *sas, uint64_t moments);
/* After the samples. Ignores all other records. `time_scale` is that of the samples. */
void activity_add_history(struct activity *activity, const struct naming *naming,
                          const struct segment_record *record, double time_scale);
/* Takes all of the thread's, or NULL. */
void activity_add_heat_samples(struct activity *activity, const struct naming *naming,
                               const GArray *heat_samples, double time_scale);

#endif
