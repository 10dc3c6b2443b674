/* The address space of the process, as /proc lists it. */
#ifndef PARLANCE_ATTACH_TARGET_MAPPINGS_H
#define PARLANCE_ATTACH_TARGET_MAPPINGS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct mapping {
  uint64_t begin, end, offset;
  bool is_code;
  char *path; /* or a name such as `[heap]`; empty if it has none */
};

/* Returns `struct mapping`, by address. They last until the next call. */
const GArray *mappings_read(void);
/* Among those that were read last. NULL if there is none. */
const struct mapping *mapping_at(uint64_t address);

#endif
