/* Finds the text of a header that the command reaches only in gcc's precompiled form. */
#ifndef PARLANCE_WRAPPER_INVOCATION_PRECOMPILED_H
#define PARLANCE_WRAPPER_INVOCATION_PRECOMPILED_H

#include "instrumenter/wrapper/invocation/command.h"

/* Points each such `-include` at the text, for the wrapper's own steps. */
void precompiled_headers_resolve(struct command *command);

#endif
