/* Decides what a call of parlance is: a subcommand, or a compiler to wrap. */
#include "cli/commands.h"
#include "cli/message.h"
#include "instrumenter/wrapper/wrapper.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#define ONE_WORD_PREFIX "parlance-"

static const struct command *const commands[] = {
    &build_command,    &run_command,  &report_command, &array_command, &ask_command,
    &diagnose_command, &html_command, &graph_command,  &map_command,   &merge_command,
};

static const struct command *find_command(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    if (strcmp(commands[i]->name, name) == 0) return commands[i];
  return NULL;
}

static int print_help(void) {
  puts("Parlance tells which arrays a program spends its time on.\n\n"
       "usage: parlance COMPILER ARGS...   compile or link, as in make CC=\"parlance gcc\"\n"
       "       parlance COMMAND [--help]\n"
       "       parlance --version\n");
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
  return finish_output();
}

static int help_with(const char *topic) {
  const struct command *command = topic ? find_command(topic) : NULL;
  return command ? command->run(2, (char *[]){(char *)topic, "--help", NULL}) : print_help();
}

static int dispatch(int argc, char **argv) {
  const char *word = argv[0];
  const struct command *command = find_command(word);
  if (command) return command->run(argc, argv);
  if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
    return help_with(argv[1]);
  if (!strcmp(word, "--version")) {
    puts("parlance " PARLANCE_VERSION);
    return finish_output();
  }
  if (wrapper_is_compiler(word)) return wrapper_main(argc, argv);
  /* A launcher is handed compilers of any name, and must not be what stops the build. */
  g_autofree char *program = argc > 1 ? g_find_program_in_path(word) : NULL;
  if (program) return wrapper_main(argc, argv);
  die(STATUS_USAGE, "'%s' is neither a command nor a compiler; see 'parlance --help'", word);
}

int main(int argc, char **argv) {
  if (argc < 1) return STATUS_USAGE;
  char *slash = strrchr(argv[0], '/');
  char *name = slash ? slash + 1 : argv[0];
  if (g_str_has_prefix(name, ONE_WORD_PREFIX) && !g_ascii_isdigit(name[strlen(ONE_WORD_PREFIX)])) {
    argv[0] = name + strlen(ONE_WORD_PREFIX);
    return wrapper_main(argc, argv);
  }
  if (!g_str_has_prefix(name, "parlance")) {
    argv[0] = name; /* The path is our link's; the compiler of that name is on PATH. */
    return wrapper_main(argc, argv);
  }
  if (argc < 2) die(STATUS_USAGE, "name a command or a compiler; see 'parlance --help'");
  return dispatch(argc - 1, argv + 1);
}
