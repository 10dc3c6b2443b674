/* Nouns that only the run knows: files, locks, communicators, and what parlance.h declares.
 * The caller must have entered the runtime. Each returns zero if there is no room. */
#ifndef PARLANCE_MAPRT_EVENTS_NAMES_H
#define PARLANCE_MAPRT_EVENTS_NAMES_H

#include "maprt/segment/segment.h"

enum { MAX_NAMES = 1 << 13 };

/* The id for this kind, text and address, which is new only the first time. Finding a known one
 * takes no lock. */
uint32_t name_intern(enum name_kind kind, const char *text, uintptr_t address);
/* No call's slot has these, since they name channels that no library uses. */
static inline unsigned long name_traits(enum name_kind kind) {
  return (kind == NAME_PHASE ? 0xeUL : 0xfUL) << 60;
}
/* The slot of an array, a phase or a sentence. */
uint32_t name_slot(uint32_t id);
/* Writes the names to a child's new segment. */
void names_rewrite(void);

#endif
