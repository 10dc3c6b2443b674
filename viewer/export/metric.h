/* The figures that the formats of stacks carry. */
#ifndef PARLANCE_VIEWER_EXPORT_METRIC_H
#define PARLANCE_VIEWER_EXPORT_METRIC_H

/* Each one's column in the view `metrics`, its name once exported, its unit, and the column of the
 * view `measured` that tells whether a run has it. Time that no sample saw has a frame of its own.
 */
#define EACH_EXPORT_METRIC(METRIC)                                                                 \
  METRIC(seconds, "time", EXPORT_NANOSECONDS, NULL)                                                \
  METRIC(stall_seconds, "stall", EXPORT_NANOSECONDS, "stalls")                                     \
  METRIC(wait_seconds, "wait", EXPORT_NANOSECONDS, NULL)                                           \
  METRIC(bytes_read, "read", EXPORT_BYTES, "bytes")                                                \
  METRIC(bytes_written, "written", EXPORT_BYTES, "bytes")                                          \
  METRIC(page_faults, "faults", EXPORT_COUNT, "faults")

enum export_unit { EXPORT_NANOSECONDS, EXPORT_BYTES, EXPORT_COUNT };

#define ENUMERATE_EXPORT_METRIC(column, ...) EXPORT_METRIC_##column,
enum { EACH_EXPORT_METRIC(ENUMERATE_EXPORT_METRIC) EXPORT_METRICS };

struct export_metric {
  const char *column, *name;
  enum export_unit unit;
  const char *measured_by;
};

#endif
