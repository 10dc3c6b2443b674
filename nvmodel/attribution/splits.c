/* Splits time by the bytes that its code moves or, in code without probes, by its stalls. */
#include "nvmodel/attribution/splits.h"

const struct shares *splits_add(const struct attribution *attribution,
                                const struct situation *situation, const struct cost *whole,
                                struct costs *costs) {
  struct shares *shares =
      whole->array ? NULL : plain_touches_find(attribution->plain_touches, situation);
  if (!shares && !whole->array) shares = touches_find(attribution->touches, situation);
  if (!shares) costs_add(costs, whole);
  for (unsigned i = 0; shares && i < shares->each->len; i++) {
    const struct share *share = &g_array_index(shares->each, struct share, i);
    struct cost part = cost_share(whole, share->weight / shares->weight);
    part.array = share->array;
    part.alias = share->alias;
    part.among = shares_set(shares, attribution->process->model->arrays);
    costs_add(costs, &part);
  }
  return shares;
}
