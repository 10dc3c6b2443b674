/* What the runtime knows of each gate, by id. It outlives the gate's module. */
#ifndef PARLANCE_MAPRT_GATES_H
#define PARLANCE_MAPRT_GATES_H

#include "maprt/system.h"

enum { MAX_GATES = 1 << 22 };

extern HIDDEN unsigned long *gate_traits;
/* Of a declared array; zero until it is first seen. */
extern HIDDEN uint16_t *gate_contexts;

/* By all threads, as far as they have said. */
extern HIDDEN uint32_t *gate_requests;

bool gates_begin(void);
/* Keeps the tables to a small share of the limit, before they begin or after. */
void gates_fit(uint64_t memory_limit);
/* Gives consecutive ids to gates with these traits, and returns the first, or zero if there are
 * too many. */
uint32_t gates_number(const unsigned long *traits, unsigned long count);

bool gates_hold(uint32_t id);

#endif
