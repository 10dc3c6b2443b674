/* Reads the variables of format/settings.h that concern perf. */
#include "maprt/perf/perf_settings.h"

#include <stdlib.h>
#include <string.h>

/* The kernel adapts an event's period to this. */
enum { SAMPLES_PER_SECOND = 500 };

struct perf_settings perf_settings;

/* Returns the rest of the text, or null if this part is none of ours. */
static const char *read_counter(const char *text, struct counter *counter) {
  uint64_t *numbers[] = {&counter->type, &counter->config[0], &counter->config[1],
                         &counter->config[2], &counter->precision};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    char *end;
    *numbers[i] = strtoull(text, &end, 10);
    if (*end != ' ') return NULL;
    text = end + 1;
  }
  size_t length = strcspn(text, " ");
  if (!text[length] || length >= sizeof counter->name) return NULL;
  memcpy(counter->name, text, length);
  return text + length + 1;
}

void perf_settings_read(void) {
  perf_settings.wants_kernel = getenv(SEGMENT_KERNEL_VARIABLE) != NULL;
  const char *text = getenv(SEGMENT_COUNTERS_VARIABLE);
  while (text && perf_settings.counter_count < SEGMENT_MOST_COUNTERS &&
         (text = read_counter(text, &perf_settings.counters[perf_settings.counter_count])))
    perf_settings.counter_count++;
}

struct perf_event_attr perf_event_of_counter(const struct counter *counter, uint32_t stack_bytes) {
  struct perf_event_attr event = perf_event_to_sample(counter->config[0], stack_bytes);
  event.type = (uint32_t)counter->type;
  event.config1 = counter->config[1];
  event.config2 = counter->config[2];
  event.precise_ip = counter->precision & 3;
  event.freq = 1;
  event.sample_freq = SAMPLES_PER_SECOND;
  return event;
}
