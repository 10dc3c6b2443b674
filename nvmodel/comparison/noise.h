/* How far a figure may move between two runs of one binary. docs/comparing.md gives the model. */
#ifndef PARLANCE_NVMODEL_COMPARISON_NOISE_H
#define PARLANCE_NVMODEL_COMPARISON_NOISE_H

#include "nvmodel/comparison/side.h"

struct noise {
  const struct side *old, *new;
  const struct metric *metric;
  double deviations; /* standard ones that a change must exceed, given the number of rows */
};

struct noise noise_between(const struct side *old, const struct side *new,
                           const struct metric *metric);

/* The largest difference, in the direction of the one seen, that noise explains. One of the items
 * may be NULL. */
double noise_of_item(const struct noise *noise, const struct item *old, const struct item *new);
double noise_of_total(const struct noise *noise);
double noise_of_elapsed(const struct noise *noise);

#endif
