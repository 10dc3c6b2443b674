/* Searches arrays whose elements start with a 64-bit address, and are sorted by it. */
#ifndef PARLANCE_NVMODEL_CONTAINERS_BY_ADDRESS_H
#define PARLANCE_NVMODEL_CONTAINERS_BY_ADDRESS_H

#include <glib.h>
#include <stdint.h>

static inline int compare_addresses(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static inline size_t count_at_or_below(GArray *sorted, uint64_t address) {
  size_t low = 0, high = sorted->len, size = g_array_get_element_size(sorted);
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare_addresses(sorted->data + middle * size, &address) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif
