/* Makes the table of metrics. */
#include "nvmodel/definitions/metrics.h"

#include <string.h>

#define ROW(id, its_basis, ...) {.name = #id, .basis = its_basis, __VA_ARGS__},
const struct metric metrics[METRIC_COUNT] = {EACH_METRIC(ROW)};

const struct metric *metric_named(const char *name) {
  for (const struct metric *metric = metrics; metric < metrics + METRIC_COUNT; metric++)
    if (strcmp(metric->name, name) == 0) return metric;
  return NULL;
}
