/* Turns perf's samples, and looks at threads that sleep, into the records that the runtime writes.
 */
#ifndef PARLANCE_ATTACH_RECORDING_RECORDING_H
#define PARLANCE_ATTACH_RECORDING_RECORDING_H

#include <stdbool.h>

/* Empties all rings. Returns whether a sample lay in code that is in no known binary. */
bool recording_take_samples(bool is_last);
/* A thread that sleeps now is taken to have slept since it was last looked at. */
void recording_look_at_sleepers(void);
void recording_count_faults(void);

#endif
