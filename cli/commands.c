/* The table of subcommands. */
#include "cli/commands.h"

#include "viewer/data/view.h"

#include <string.h>

#define EACH_COMMAND(COMMAND)                                                                      \
  COMMAND(build)                                                                                   \
  COMMAND(run)                                                                                     \
  COMMAND(top)                                                                                     \
  COMMAND(steer)                                                                                   \
  COMMAND(report)                                                                                  \
  COMMAND(array)                                                                                   \
  COMMAND(ask)                                                                                     \
  COMMAND(diagnose)                                                                                \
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

const struct command_option *command_option_at(const struct command *command, int index) {
  return command->options ? command->options[index] : NULL;
}

const char *command_choice_at(const struct command_option *option, int index) {
  if (option->views) return option->views[index].name;
  return option->choices ? option->choices[index] : NULL;
}

char *command_list_choices(const struct command_option *option, const char *remark) {
  GString *list = g_string_new(command_choice_at(option, 0));
  g_string_append(list, remark);
  for (int i = 1; command_choice_at(option, i); i++)
    g_string_append_printf(list, "%s%s", command_choice_at(option, i + 1) ? ", " : " or ",
                           command_choice_at(option, i));
  return g_string_free(list, FALSE);
}
