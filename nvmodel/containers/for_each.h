/* A loop over the elements of a GArray. */
#ifndef PARLANCE_NVMODEL_CONTAINERS_FOR_EACH_H
#define PARLANCE_NVMODEL_CONTAINERS_FOR_EACH_H

#include <glib.h>

static inline void *end_of_array(const GArray *array, size_t element_size) {
  return array->len ? array->data + array->len * element_size : array->data;
}

#define FOR_EACH(type, item, array)                                                                \
  for (type *item = (void *)(array)->data; item && item != end_of_array(array, sizeof *item);      \
       item++)

#endif
