/* The figures that the formats of stacks carry. */
#ifndef PARLANCE_VIEWER_EXPORT_METRIC_H
#define PARLANCE_VIEWER_EXPORT_METRIC_H

/* Each one's column in the view `metrics`, its unit, and its name in callgrind. */
#define EACH_EXPORT_METRIC(METRIC)                                                                 \
  METRIC(seconds, UNIT_NANOSECONDS, "Time")                                                        \
  METRIC(stall_seconds, UNIT_NANOSECONDS, "Stall")                                                 \
  METRIC(wait_seconds, UNIT_NANOSECONDS, "Wait")                                                   \
  METRIC(bytes_read, UNIT_BYTES, "Read")                                                           \
  METRIC(bytes_written, UNIT_BYTES, "Written")                                                     \
  METRIC(page_faults, UNIT_COUNT, "Faults")

#endif
