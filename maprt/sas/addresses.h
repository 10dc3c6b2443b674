/* Gives slot ids to places in code and data that have no static table. */
#ifndef PARLANCE_MAPRT_SAS_ADDRESSES_H
#define PARLANCE_MAPRT_SAS_ADDRESSES_H

#include "maprt/segment/segment.h"

/* Zero if there is no room. */
uint32_t address_slot(enum address_kind kind, uintptr_t address, uint64_t size);
/* Zero if it has none yet. */
uint32_t address_known_slot(enum address_kind kind, uintptr_t address, uint64_t size);
bool address_is_slot(uint32_t slot);
/* Writes the addresses to a child's new segment. */
void addresses_rewrite(void);

#endif
