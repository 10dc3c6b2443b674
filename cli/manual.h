/* `parlance --manual`: the manual page, which the build saves as parlance.1. */
#ifndef PARLANCE_CLI_MANUAL_H
#define PARLANCE_CLI_MANUAL_H

/* Prints it in roff, and returns the exit status. */
int manual_print(void);

#endif
