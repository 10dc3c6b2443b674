/* What the program declares comes first in every node: its phase, then its sentences. That part is
 * the thread's root. The caller must have entered the runtime. */
#ifndef PARLANCE_MAPRT_EVENTS_ROOTS_H
#define PARLANCE_MAPRT_EVENTS_ROOTS_H

#include <stdint.h>

/* A null or empty name ends the phase, and starts none. */
void roots_start_phase(const char *name);
/* `sentence` is the slot of a NAME_SENTENCE. Returns the root to go back to. */
uint32_t roots_begin_sentence(uint32_t sentence);
void roots_end_sentence(uint32_t outer);

#endif
