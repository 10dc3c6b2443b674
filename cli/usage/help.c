/* Lays out the commands' descriptions for a terminal. */
#include "cli/usage/help.h"

#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "viewer/terminal/terminal.h"
#include "viewer/text/text.h"

#include <string.h>

enum { NARROWEST = 60, WIDEST = 100, MARGIN = 2, GAP = 3 };

const struct definition help_usages[] = {
    {"parlance COMPILER ARGS...", "compile or link, with probes"},
    {"parlance COMMAND [--help]", "run one of the commands below, or describe it"},
    {"parlance --version", "print the version"},
    {NULL},
};

const struct definition help_examples[] = {
    {"make CC=\"parlance gcc\"", "build a program with probes"},
    {"parlance run ./solver", "run it, and write solver.parlance"},
    {"parlance report", "list its costliest arrays"},
    {NULL},
};

const struct definition help_statuses[] = {
    {"0", "success"},
    {"1", "a failure, which one line on standard error explains"},
    {"2", "wrong usage, or a question that is not understood"},
    {"3", "a finding or a change is above --fail-above"},
    {"126, 127", "the command or compiler is not executable, or is missing"},
    {"any", "run, build and a wrapped compiler end as their command did"},
    {NULL},
};

char *help_description(const struct command *command) {
  bool reads_profile =
      command->operands == OPERANDS_PROFILE || command->operands == OPERANDS_PROFILE_AND_WORD;
  return g_strchomp(g_strdup_printf(
      "%c%s. %s%s", g_ascii_toupper(*command->summary), command->summary + 1,
      reads_profile ? "FILE is a profile, by default the newest in this folder. " : "",
      command->description ? command->description : ""));
}

static struct definition define_option(const struct command_option *option) {
  g_autoptr(GString) term = g_string_new(NULL);
  if (option->letter) g_string_append_printf(term, "-%c, ", option->letter);
  g_string_append_printf(term, "--%s", option->name);
  if (option->value) g_string_append_printf(term, " %s", option->value);
  g_autofree char *choices =
      option->kind == VALUE_CHOICE ? command_list_choices(option, " (default)") : NULL;
  g_autofree char *meaning = g_strjoin(": ", option->help, choices, NULL);
  return (struct definition){g_intern_string(term->str), g_intern_string(meaning)};
}

struct definition *help_options(const struct command *command) {
  struct definition *list = g_new0(struct definition, MOST_OPTIONS + 1);
  const struct command_option *option;
  for (int i = 0; i < MOST_OPTIONS && (option = command_option_at(command, i)); i++)
    list[i] = define_option(option);
  return list;
}

/* The line has INDENT columns taken. */
static void print_wrapped(const char *text, int indent) {
  int width = terminal_for(stdout).width;
  g_autofree char *lines = text_wrap(text, CLAMP(width, NARROWEST, WIDEST) - indent, 0);
  for (const char *at = lines; *at; at++) printf("%c%*s", *at, *at == '\n' ? indent : 0, "");
  putchar('\n');
}

static void print_definitions(const char *heading, const struct definition *list) {
  if (!list || !list->term) return;
  printf("\n%s", heading);
  int widest = 0;
  for (const struct definition *item = list; item->term; item++)
    widest = MAX(widest, (int)strlen(item->term));
  for (const struct definition *item = list; item->term; item++) {
    printf("%*s%-*s", MARGIN, "", widest + GAP, item->term);
    print_wrapped(item->meaning, MARGIN + widest + GAP);
  }
}

int help_with(const struct command *command) {
  g_autofree char *description = help_description(command);
  g_autofree struct definition *options = help_options(command);
  printf("usage: parlance %s %s\n\n", command->name, command->synopsis);
  print_wrapped(description, 0);
  print_definitions("", command->terms);
  print_definitions("options:\n", options);
  puts("\nexamples:");
  for (const struct definition *example = command->examples; example->term; example++)
    printf("  # %s\n  %s\n", example->meaning, example->term);
  return finish_output();
}

int help_overview(const struct command *const *commands) {
  g_autoptr(GArray) summaries = g_array_new(TRUE, TRUE, sizeof(struct definition));
  for (const struct command *const *command = commands; *command; command++)
    g_array_append_vals(summaries, &(struct definition){(*command)->name, (*command)->summary}, 1);
  puts("Parlance tells which arrays a program spends its time on.");
  print_definitions("usage:\n", help_usages);
  print_definitions("commands:\n", &g_array_index(summaries, struct definition, 0));
  print_definitions("example:\n", help_examples);
  print_definitions("exit status:\n", help_statuses);
  puts("\n'man parlance' also lists the environment variables and files.");
  return finish_output();
}
