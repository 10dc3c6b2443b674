/* Runs the user's command so that it behaves as it would alone, and outlives it. */
#ifndef PARLANCE_CLI_LAUNCH_CHILD_H
#define PARLANCE_CLI_LAUNCH_CHILD_H

#include <stdbool.h>
#include <stdint.h>

/* Holds back the signals that would end this process, from now until it ends. */
void child_hold_signals(void);

/* Waits for a held signal, or so long. Returns whether one came that asks this process to end. */
bool child_await_signal(uint64_t nanoseconds);

/* Runs ARGV to its end with the signal state that this process started with, and passes held
 * signals on to it. Returns zero and sets the wait status, or the errno of a failed start.
 * If this process is killed, the command runs on, unless it `shares_fate`. */
int child_run(char **argv, char **environment, bool shares_fate, int *wait_status);

#endif
