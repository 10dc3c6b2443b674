/* The table of metrics. */
#include "nvmodel/comparison/measure.h"

#include <stddef.h>

#define EACH_MEASURE(MEASURE)                                                                      \
  MEASURE("seconds", UNIT_SECONDS, "seconds", "seconds", "0")                                      \
  MEASURE("stall_seconds", UNIT_SECONDS, "stall_seconds", "stall_seconds", "0")                    \
  MEASURE("wait_seconds", UNIT_SECONDS, "wait_seconds", "wait_seconds", "0")                       \
  MEASURE("bytes", UNIT_BYTES, "bytes_read + bytes_written", "bytes_read + bytes_written",         \
          "exact")                                                                                 \
  MEASURE("bytes_read", UNIT_BYTES, "bytes_read", "bytes_read", "exact")                           \
  MEASURE("bytes_written", UNIT_BYTES, "bytes_written", "bytes_written", "exact")                  \
  MEASURE("io_bytes", UNIT_BYTES, "io_bytes", "NULL", "1")                                         \
  MEASURE("sent_bytes", UNIT_BYTES, "sent_bytes", "NULL", "1")                                     \
  MEASURE("received_bytes", UNIT_BYTES, "received_bytes", "NULL", "1")                             \
  MEASURE("page_faults", UNIT_COUNT, "page_faults", "NULL", "0")                                   \
  MEASURE("iterations", UNIT_COUNT, "NULL", "iif(kind = 'loop', iterations, NULL)", "counts_exact")

#define NAME(name, ...) name,
#define ROW(...) {__VA_ARGS__},

const char *const measure_names[] = {EACH_MEASURE(NAME) NULL};
static const struct measure measures[] = {EACH_MEASURE(ROW)};

const struct measure *measure_at(int index) { return &measures[index]; }
