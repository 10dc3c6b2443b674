/* Puts the agent into the process, and opens the checks and slots of its units. */
#ifndef PARLANCE_ATTACH_COUNTING_INSTALLATION_H
#define PARLANCE_ATTACH_COUNTING_INSTALLATION_H

#include "attach/agent/agent.h"

enum installation { INSTALLATION_FAILED, INSTALLATION_PENDING, INSTALLATION_DONE };

/* Writes the stub, and opens the checks that lead to it. */
enum installation installation_begin(void);
/* It stays pending until the program has come to a check. Once it is done, `*state` is the address
 * of the agent's, and `*logged` how many counts are an earlier attacher's. */
enum installation installation_continue(struct agent_terms terms, uint64_t *state,
                                        uint64_t *logged);

#endif
