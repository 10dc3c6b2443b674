/* The metrics by which two runs can be compared. */
#ifndef PARLANCE_NVMODEL_COMPARISON_MEASURE_H
#define PARLANCE_NVMODEL_COMPARISON_MEASURE_H

#include "nvmodel/units/units.h"

/* Each member but the first two is SQL, and "NULL" where there is no such figure. */
struct measure {
  const char *name;
  enum unit_kind unit;
  const char *of_array, *of_scope; /* over a row of `arrays`, and one of `scopes` with its bytes */
  const char *is_exact;            /* over either row */
};

/* Up to a null. The first is the default. */
extern const char *const measure_names[];

const struct measure *measure_at(int index);

#endif
