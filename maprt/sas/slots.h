/* What the runtime knows of each slot, by id. It outlives the slot's module. */
#ifndef PARLANCE_MAPRT_SAS_SLOTS_H
#define PARLANCE_MAPRT_SAS_SLOTS_H

#include "maprt/os/system.h"

enum { MAX_SLOTS = 1 << 22 };
/* Steering puts a slot in doubt, and its next request opens or closes it. */
enum slot_state { SLOT_CLOSED, SLOT_OPEN, SLOT_IN_DOUBT };

extern HIDDEN unsigned long *slot_traits;
/* Of a declared array; zero until it is first seen. */
extern HIDDEN uint16_t *slot_contexts;

bool slots_begin(void);
/* Keeps the tables to a small share of the limit, before they begin or after. */
void slots_fit(uint64_t memory_limit);
/* Gives consecutive ids to slots with these traits, and returns the first, or zero if there are
 * too many. */
uint32_t slots_number(const unsigned long *traits, unsigned long count);

bool slots_hold(uint32_t id);

#endif
