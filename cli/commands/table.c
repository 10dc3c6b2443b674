/* The table of subcommands. */
#include "cli/commands/table.h"

#include <string.h>

#define EACH_COMMAND(COMMAND)                                                                      \
  COMMAND(build)                                                                                   \
  COMMAND(run)                                                                                     \
  COMMAND(attach)                                                                                  \
  COMMAND(top)                                                                                     \
  COMMAND(steer)                                                                                   \
  COMMAND(report)                                                                                  \
  COMMAND(array)                                                                                   \
  COMMAND(ask)                                                                                     \
  COMMAND(diagnose)                                                                                \
  COMMAND(fix)                                                                                     \
  COMMAND(diff)                                                                                    \
  COMMAND(list)                                                                                    \
  COMMAND(html)                                                                                    \
  COMMAND(graph)                                                                                   \
  COMMAND(export)                                                                                  \
  COMMAND(scale)                                                                                   \
  COMMAND(map)                                                                                     \
  COMMAND(merge)                                                                                   \
  COMMAND(doctor)

#define DECLARE(name) extern const struct command name##_command;
#define LIST(name) &name##_command,

EACH_COMMAND(DECLARE)
const struct command *const commands[] = {EACH_COMMAND(LIST) NULL};

const struct command *command_find(const char *name) {
  const struct command *const *command = commands;
  while (*command && strcmp((*command)->name, name) != 0) command++;
  return *command;
}
