/* Reads a subcommand's arguments. Whatever is wrong with them ends the program with one line. */
#ifndef PARLANCE_CLI_USAGE_OPTIONS_H
#define PARLANCE_CLI_USAGE_OPTIONS_H

#include "cli/usage/command.h"

#include <stdbool.h>

enum { MOST_OPTIONS = 16 };

struct arguments {
  const struct command *command;
  const char *profile; /* [FILE], or NULL */
  char **operands;     /* the others, up to a null: as many as the command takes */
  const char *values[MOST_OPTIONS];
};

/* ARGV begins with the command's name, and its operands are moved to the front. Answers --help. */
struct arguments options_parse(const struct command *command, int argc, char **argv);

/* NULL if the option was not given, or is not the command's. */
const char *option_text(const struct arguments *arguments, const struct command_option *option);

bool option_is_given(const struct arguments *arguments, const struct command_option *option);

/* The index of a VALUE_CHOICE's value; zero if none was given. */
int option_choice(const struct arguments *arguments, const struct command_option *option);

/* Reads a plain decimal from 0 to WHOLE as a share. With a WHOLE of 100, `%` may follow. */
bool options_read_share(const char *text, double whole, double *share);

#endif
