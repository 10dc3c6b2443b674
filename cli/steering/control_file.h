/* Adds orders to a run's control file. On failure, errno says why, and the file is as it was. */
#ifndef PARLANCE_CLI_STEERING_CONTROL_FILE_H
#define PARLANCE_CLI_STEERING_CONTROL_FILE_H

#include "format/control.h"

#include <stdbool.h>

/* Numbers the orders from above `taken`, the highest serial that a process has seen, and adds them
 * at once. Returns the serial of the last, or zero. */
uint64_t control_file_append(const char *folder, struct control_order *orders, size_t count,
                             uint64_t taken);

/* Before the program starts: has all its processes begin at that level. Adds the order only if it
 * is the first, since each rank of a job may try. */
bool control_file_begin(const char *folder, enum control_level level);

#endif
