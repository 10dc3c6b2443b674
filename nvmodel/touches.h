/* Which arrays each loop touches: the mapping by which time that is no stall is split. */
#ifndef PARLANCE_NVMODEL_TOUCHES_H
#define PARLANCE_NVMODEL_TOUCHES_H

#include "nvmodel/process.h"

struct share {
  struct array *array;
  double bytes;
};

struct shares {
  GArray *each; /* struct share */
  double bytes;
};

struct touches;

struct touches *touches_new(void);
void touches_free(struct touches *touches);
void touches_add(struct touches *touches, const struct situation *situation, struct share share);
/* The arrays that time spent in this situation counts for; NULL if none. */
const struct shares *touches_find(const struct touches *touches, const struct situation *situation);

#endif
