/* Damaged DWARF may crash its reader, or take for ever. This tells whose it was, and ends that. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_WATCHDOG_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_WATCHDOG_H

#include <glib.h>
#include <stdbool.h>

/* `suspect`, of PATH_MAX bytes, gets the path of each binary as it is entered. `barred` has the
 * paths of those whose DWARF is not to be read. Both are NULL at first. */
void watchdog_attach(char *suspect, const GPtrArray *barred);
/* From here on the process ends if, between entering and leaving, a few seconds pass without
 * another entry. */
void watchdog_start(void);

void watchdog_enter(const char *binary);
void watchdog_leave(void);
bool watchdog_bars(const char *binary);

#endif
