/* Goes through a subcommand's options, and an option's choices. */
#include "cli/usage/command.h"

#include "viewer/data/view.h"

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
