/* Gives gate ids to places in code and data that have no static table. */
#ifndef PARLANCE_MAPRT_PLAIN_ADDRESSES_H
#define PARLANCE_MAPRT_PLAIN_ADDRESSES_H

#include "maprt/segment.h"

/* Zero if there is no room. */
uint32_t address_gate(enum address_kind kind, uintptr_t address, uint64_t size);
/* Zero if it has none yet. */
uint32_t address_known_gate(enum address_kind kind, uintptr_t address, uint64_t size);
bool address_is_gate(uint32_t gate);
/* Writes the addresses to a child's new segment. */
void addresses_rewrite(void);

#endif
