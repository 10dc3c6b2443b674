/* Leaves in an instrumented unit the flags that it was compiled with, for profiles to record. */
#ifndef PARLANCE_WRAPPER_STEPS_SIGNATURE_H
#define PARLANCE_WRAPPER_STEPS_SIGNATURE_H

#include "instrumenter/wrapper/invocation/command.h"

/* The flags that shape the code, each after a space. */
char *signature_of(const struct command *command);

/* Adds to the C or C++ text at PATH. A unit works as well without, so failure goes unsaid. */
void signature_append(const char *path, const struct command *command);

#endif
