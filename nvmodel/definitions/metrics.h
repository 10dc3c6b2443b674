/* The metrics. Each is a column of the view `metrics`, something to `ask` for, and a sum on the
 * page. In SQL, multiplying by `$HAS_STALL_SECONDS` gives NULL where the run did not measure that
 * metric; it needs `measured m` in the query. */
#ifndef PARLANCE_NVMODEL_DEFINITIONS_METRICS_H
#define PARLANCE_NVMODEL_DEFINITIONS_METRICS_H

#include "nvmodel/definitions/verbs.h"
#include "nvmodel/units/units.h"

/* What a figure rests on, and so what makes it an estimate. */
enum basis {
  BASIS_KNOWN,   /* events, each of which was timed or counted */
  BASIS_COUNTED, /* probes, which may miss some: its row's `exact` tells */
  BASIS_SAMPLED, /* samples, which may be few */
};

struct metric {
  const char *name;
  enum basis basis;
  char title[16];      /* of its column in a table; an array, so that static data can point to it */
  enum unit_kind unit; /* which is also the column of `cost` that it sums, */
  verb_group verbs;    /* over the rows with these verbs */
  const char *measured; /* the column of the view `measured` that is NULL where it is, if any */
  const char *samples;  /* the metric that counts its samples, if it is sampled */
  const char *exported_as;
  bool is_whole;   /* a count that is never shared out */
  bool is_derived; /* only a sum of others, and so no column of `metrics` */
};

#define EACH_METRIC(METRIC)                                                                        \
  METRIC(seconds, BASIS_SAMPLED, "time", UNIT_SECONDS, ALL_VERBS, .measured = "time",              \
         .samples = "samples", .exported_as = "time")                                              \
  METRIC(count, BASIS_KNOWN, "count", UNIT_COUNT, ALL_VERBS)                                       \
  METRIC(stall_seconds, BASIS_SAMPLED, "stalled", UNIT_SECONDS, VERB_BIT(STALLS),                  \
         .measured = "stalls", .samples = "stall_samples", .exported_as = "stall")                 \
  METRIC(wait_seconds, BASIS_KNOWN, "waited", UNIT_SECONDS, WAIT_VERBS, .measured = "waits",       \
         .exported_as = "wait")                                                                    \
  METRIC(fault_seconds, BASIS_SAMPLED, "faulting", UNIT_SECONDS, VERB_BIT(AWAITS_PAGE),            \
         .measured = "time", .samples = "samples")                                                 \
  METRIC(allocator_seconds, BASIS_SAMPLED, "allocating", UNIT_SECONDS, VERB_BIT(ALLOCATES),        \
         .measured = "time", .samples = "samples")                                                 \
  METRIC(samples, BASIS_KNOWN, "samples", UNIT_COUNT, SAMPLED_VERBS)                               \
  METRIC(stall_samples, BASIS_KNOWN, "stall samples", UNIT_COUNT, VERB_BIT(STALLS),                \
         .measured = "stalls")                                                                     \
  METRIC(page_faults, BASIS_KNOWN, "page faults", UNIT_COUNT, VERB_BIT(FAULTS),                    \
         .measured = "faults", .exported_as = "faults")                                            \
  METRIC(bytes_read, BASIS_COUNTED, "read", UNIT_BYTES, VERB_BIT(READS), .measured = "bytes",      \
         .exported_as = "read")                                                                    \
  METRIC(bytes_written, BASIS_COUNTED, "written", UNIT_BYTES, VERB_BIT(WRITES),                    \
         .measured = "bytes", .exported_as = "written")                                            \
  METRIC(bytes, BASIS_COUNTED, "bytes", UNIT_BYTES, ACCESS_VERBS, .measured = "bytes",             \
         .is_derived = true)                                                                       \
  METRIC(io_bytes, BASIS_KNOWN, "I/O", UNIT_BYTES, FILE_VERBS, .measured = "calls")                \
  METRIC(sent_bytes, BASIS_KNOWN, "sent", UNIT_BYTES, VERB_BIT(SENDS), .measured = "messages")     \
  METRIC(received_bytes, BASIS_KNOWN, "received", UNIT_BYTES, VERB_BIT(RECEIVES),                  \
         .measured = "messages")                                                                   \
  METRIC(io_seconds, BASIS_KNOWN, "in I/O", UNIT_SECONDS, FILE_VERBS)                              \
  METRIC(message_seconds, BASIS_KNOWN, "in messages", UNIT_SECONDS, MESSAGE_VERBS,                 \
         .measured = "messages")                                                                   \
  METRIC(sleep_seconds, BASIS_KNOWN, "asleep", UNIT_SECONDS, VERB_BIT(SLEEPS))                     \
  METRIC(io_calls, BASIS_KNOWN, "I/O calls", UNIT_COUNT, FILE_VERBS, .measured = "calls",          \
         .is_whole = true)                                                                         \
  METRIC(message_calls, BASIS_KNOWN, "messages", UNIT_COUNT, MESSAGE_VERBS, .is_whole = true)      \
  METRIC(library_operations, BASIS_COUNTED, "operations", UNIT_COUNT, VERB_BIT(OPERATES),          \
         .measured = "bytes", .is_whole = true)                                                    \
  METRIC(events, BASIS_COUNTED, "events", UNIT_COUNT, VERB_BIT(RAISES_EVENT))                      \
  METRIC(entries, BASIS_COUNTED, "entries", UNIT_COUNT, VERB_BIT(ENTERS), .measured = "bytes",     \
         .is_whole = true)                                                                         \
  METRIC(iterations, BASIS_COUNTED, "iterations", UNIT_COUNT, VERB_BIT(ITERATES),                  \
         .measured = "bytes", .is_whole = true)

/* What `--metric` offers, with the default first. An export needs `exported_as`, and a comparison a
 * column of that name in the view `arrays` or `scopes`. */
#define EXPORTED_METRICS                                                                           \
  "seconds", "stall_seconds", "wait_seconds", "bytes_read", "bytes_written", "page_faults"
#define COMPARED_METRICS                                                                           \
  "seconds", "stall_seconds", "wait_seconds", "bytes", "bytes_read", "bytes_written", "io_bytes",  \
      "sent_bytes", "received_bytes", "page_faults", "iterations"

#define METRIC_INDEX(name, ...) METRIC_##name,
enum { EACH_METRIC(METRIC_INDEX) METRIC_COUNT };

extern const struct metric metrics[METRIC_COUNT];

/* NULL if there is none. */
const struct metric *metric_named(const char *name);

#endif
