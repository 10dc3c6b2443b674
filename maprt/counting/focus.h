/* Which slots count, once the run is steered.
 *
 * Only a request tells a counting slot from one that announces or carves an array. So a change
 * puts every slot in doubt, and a counting slot's next request opens or closes it. Calls go by a
 * slot's id and not by its state, so no change disturbs the set of active sentences. Checks go on
 * as before: code that has begun in its clean copy could not come into focus. */
#ifndef PARLANCE_MAPRT_COUNTING_FOCUS_H
#define PARLANCE_MAPRT_COUNTING_FOCUS_H

#include "format/control.h"
#include "format/probes.h"
#include "maprt/os/system.h"

/* How often the level was set. */
extern HIDDEN uint64_t focus_changes;

bool focus_decide(struct __parlance_slot *slot, unsigned count);

/* Whether to serve a request for this slot and the `count - 1` after it. */
static FAST_PATH bool focus_admits(struct __parlance_slot *slot, unsigned count) {
  return LIKELY(!PEEK(focus_changes)) || focus_decide(slot, count);
}

void focus_add_unit(struct __parlance_unit *unit, uint32_t module);
void focus_forget_module(uint32_t module);

/* The rest want the tables locked. These two take effect when the level is next set. */
void focus_clear(void);
void focus_add_slots(const struct control_order *order);
/* No module may be in the middle of being unloaded. */
void focus_set_level(enum control_level level);

#endif
