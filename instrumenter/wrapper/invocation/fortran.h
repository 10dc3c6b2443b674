/* Fortran gets no probes: its arrays are named from debug information. */
#ifndef PARLANCE_WRAPPER_INVOCATION_FORTRAN_H
#define PARLANCE_WRAPPER_INVOCATION_FORTRAN_H

#include "instrumenter/wrapper/invocation/command.h"
#include "instrumenter/wrapper/invocation/compiler.h"

/* Adds -g to a command in which GCC compiles Fortran. The user's own -g flags still prevail. */
void fortran_add_debug_info(struct invocation *invocation, const struct command *command);

#endif
