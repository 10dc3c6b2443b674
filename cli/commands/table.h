/* All the subcommands. */
#ifndef PARLANCE_CLI_COMMANDS_TABLE_H
#define PARLANCE_CLI_COMMANDS_TABLE_H

#include "cli/usage/command.h"

/* In the order of the help, up to a null. */
extern const struct command *const commands[];

/* NULL if there is none of that name. */
const struct command *command_find(const char *name);

#endif
