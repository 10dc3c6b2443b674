/* How `parlance steer` changes a running program. */
#ifndef PARLANCE_FORMAT_CONTROL_H
#define PARLANCE_FORMAT_CONTROL_H

/* Coarse has samples, waits, transfers and allocations, and counts only what is in focus. */
enum control_level { LEVEL_FULL, LEVEL_COARSE, LEVEL_PAUSED };

#endif
