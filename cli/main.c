/* Decides what a call of parlance is: a subcommand, or a compiler to wrap. */
#include "cli/commands/table.h"
#include "cli/completion.h"
#include "cli/manual.h"
#include "cli/usage/help.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "instrumenter/wrapper/wrapper.h"
#include "nvmodel/question/names.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#define ONE_WORD_PREFIX "parlance-"

/* A longer word is no slip of the finger, and would be slow to compare. */
enum { LONGEST_SLIP = 40 };

static _Noreturn void die_of_unknown(const char *word) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const struct command *const *command = commands; *command; command++)
    g_ptr_array_add(names, (char *)(*command)->name);
  g_ptr_array_add(names, "--help");
  g_ptr_array_add(names, "--version");
  g_autofree char *hint = strlen(word) < LONGEST_SLIP ? names_suggest(names, word) : NULL;
  die(STATUS_USAGE, "'%s' is neither a command nor a compiler; %s%s 'parlance --help'", word,
      hint ? hint : "", hint ? " See" : "see");
}

static int help_on(const char *topic) {
  const struct command *command = topic ? command_find(topic) : NULL;
  return command ? help_with(command) : help_overview(commands);
}

static int print_version(void) {
  puts("parlance " PARLANCE_VERSION);
  return finish_output();
}

static int dispatch(int argc, char **argv) {
  const char *word = argv[0];
  const struct command *command = command_find(word);
  if (command) {
    struct arguments arguments = options_parse(command, argc, argv);
    return command->run(&arguments);
  }
  if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
    return help_on(argv[1]);
  if (!strcmp(word, "--version")) return print_version();
  if (!strcmp(word, "--manual")) return manual_print();
  if (!strcmp(word, "--complete")) return completion_print(argv + 1);
  if (wrapper_is_compiler(word)) return wrapper_main(argv);
  /* A launcher is handed compilers of any name, and must not be what stops the build. */
  g_autofree char *program = argc > 1 ? g_find_program_in_path(word) : NULL;
  if (program) return wrapper_main(argv);
  die_of_unknown(word);
}

int main(int argc, char **argv) {
  if (argc < 1) return STATUS_USAGE;
  char *name = basename(argv[0]);
  if (g_str_has_prefix(name, ONE_WORD_PREFIX) && !g_ascii_isdigit(name[strlen(ONE_WORD_PREFIX)])) {
    argv[0] = name + strlen(ONE_WORD_PREFIX);
    return wrapper_main(argv);
  }
  if (!g_str_has_prefix(name, "parlance")) {
    argv[0] = name; /* The path is our link's; the compiler of that name is on PATH. */
    return wrapper_main(argv);
  }
  if (argc < 2) die(STATUS_USAGE, "name a command or a compiler; see 'parlance --help'");
  return dispatch(argc - 1, argv + 1);
}
