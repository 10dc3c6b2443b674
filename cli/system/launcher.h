/* What `run` does differently when its command is an MPI launcher. */
#ifndef PARLANCE_CLI_SYSTEM_LAUNCHER_H
#define PARLANCE_CLI_SYSTEM_LAUNCHER_H

#include <stdbool.h>

bool launcher_is_one(const char *path);

/* The word of COMMAND that names the user's program, as far as that can be told. */
const char *launcher_program(char **command);

/* Has the launcher pass the runtime on to other hosts. Takes ENVIRONMENT, and returns the new. */
char **launcher_forward(char **command, char **environment, const char *segment_folder);

#endif
