/* Keeps each span as a rise and a fall. */
#include "nvmodel/model/peaks.h"

struct change {
  uint64_t time;
  int64_t amount;
};

GArray *peaks_new(void) { return g_array_new(FALSE, FALSE, sizeof(struct change)); }

void peaks_add(GArray *spans, uint64_t start, uint64_t end, uint64_t amount) {
  int64_t bounded = MIN(amount, (uint64_t)INT64_MAX);
  struct change span[] = {{start, bounded}, {MAX(end, start + 1), -bounded}};
  g_array_append_vals(spans, span, G_N_ELEMENTS(span));
}

static int compare_changes(const void *left, const void *right) {
  const struct change *a = left, *b = right;
  return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                            : (a->amount > 0) - (b->amount > 0);
}

uint64_t peaks_highest(GArray *spans) {
  uint64_t live = 0, peak = 0;
  g_array_sort(spans, compare_changes);
  for (unsigned i = 0; i < spans->len; i++) {
    live += g_array_index(spans, struct change, i).amount;
    peak = MAX(peak, live);
  }
  return peak;
}
