/* A run keeps copies of the user's binaries among its segments. The merge needs their tables and
 * symbols, and by then a script or the user may have removed or rebuilt them. */
#ifndef PARLANCE_FORMAT_COPIES_H
#define PARLANCE_FORMAT_COPIES_H

#include "format/segment.h"

#include <string.h>

#define COPY_SUFFIX ".binary"

enum { COPY_NAME_DIGITS = 16, COPY_NAME_SIZE = COPY_NAME_DIGITS + sizeof COPY_SUFFIX };

/* From the FNV-1a hash of its path and build id. NAME has room for COPY_NAME_SIZE. */
static inline void copy_name(const struct segment_module *module, char *name) {
  const uint64_t prime = 0x100000001b3U;
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char *at = module->path; *at; at++) hash = (hash ^ (unsigned char)*at) * prime;
  for (size_t i = 0; i < sizeof module->build_id; i++) hash = (hash ^ module->build_id[i]) * prime;
  for (int i = 0; i < COPY_NAME_DIGITS; i++) name[i] = "0123456789abcdef"[hash >> 4 * i & 15];
  memcpy(name + COPY_NAME_DIGITS, COPY_SUFFIX, sizeof COPY_SUFFIX);
}

#endif
