/* Call paths, and the frames that a team's worker or a count shares with the initial thread. Such
 * frames are taken from that thread's latest sample in the same code: its *guide*. */
#ifndef PARLANCE_ATTACH_STACKS_PATHS_H
#define PARLANCE_ATTACH_STACKS_PATHS_H

#include "attach/stacks/stacks.h"

/* Keeps a sampled stack as a guide. Another thread's serves only until the initial one's comes. */
void paths_remember(struct stack *stack, bool is_of_initial_thread);
/* These return NULL if there is none. */
struct stack *paths_guide_of_worker(const struct stack *stack);
struct stack *paths_guide_in(const struct noun *function);

/* The node of the calls that have led to the stack's instruction. `guide` may be NULL. */
uint32_t paths_node(const struct stack *stack, const struct stack *guide);
/* The same with that instruction as its last call. */
uint32_t paths_node_within(const struct stack *stack);

bool paths_have_users_code(const struct stack *stack);
/* Whether the thread has begun a parallel region, and not come back from it. */
bool paths_lead_a_team(const struct stack *stack);

#endif
