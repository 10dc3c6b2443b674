/* What the user has asked of perf: the kernel's stacks, and the events of counters. */
#ifndef PARLANCE_MAPRT_PERF_PERF_SETTINGS_H
#define PARLANCE_MAPRT_PERF_PERF_SETTINGS_H

#include "format/settings.h"
#include "maprt/perf/perf_samples.h"

struct counter {
  uint64_t type, config[3], precision;
  char name[COUNTER_NAME_SIZE];
};

extern HIDDEN struct perf_settings {
  bool wants_kernel;
  unsigned counter_count;
  struct counter counters[SEGMENT_MOST_COUNTERS];
} perf_settings;

/* From the environment. */
void perf_settings_read(void);
struct perf_event_attr perf_event_of_counter(const struct counter *counter, uint32_t stack_bytes);

#endif
