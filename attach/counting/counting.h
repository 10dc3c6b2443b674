/* Takes the counts that the agent logs, and records them by array. */
#ifndef PARLANCE_ATTACH_COUNTING_COUNTING_H
#define PARLANCE_ATTACH_COUNTING_COUNTING_H

/* Does nothing for a program without probes. */
void counting_begin(void);
/* Call it often, since it also renews the agent's lease. */
void counting_collect(void);
void counting_end(void);

#endif
