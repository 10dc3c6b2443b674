/* Reads a subcommand's arguments. Whatever is wrong with them ends the program with one line. */
#ifndef PARLANCE_CLI_OPTIONS_H
#define PARLANCE_CLI_OPTIONS_H

#include "cli/commands.h"

#include <stdbool.h>

/* A list of options ends with a null name. */
struct option_slot {
  const char *name;
  char letter; /* or zero */
  const char **value;
  bool *flag; /* in place of `value`, for an option that takes none */
};

/* For `[FILE] [OPTIONS]` in any order. Returns FILE, or NULL. Answers --help. */
const char *options_with_file(const struct command *command, const struct option_slot *slots,
                              int argc, char **argv);

/* For `[FILE] WORD [OPTIONS]`, where WHAT says what the word is. Returns the word, and sets FILE,
 * or NULL. Answers --help. */
const char *options_with_word(const struct command *command, const struct option_slot *slots,
                              int argc, char **argv, const char *what, const char **file);

/* For `OPERAND... [OPTIONS]`, where WHAT says what an operand is. Returns at least one, and then
 * NULL, in an array to g_free. Answers --help. */
const char **options_with_operands(const struct command *command, const struct option_slot *slots,
                                   int argc, char **argv, const char *what);

/* For `[OPTIONS] [--] COMMAND...`. Returns COMMAND, which is not empty. Answers --help. */
char **options_with_command(const struct command *command, const struct option_slot *slots,
                            int argc, char **argv);

/* Reads a plain decimal from 0 to WHOLE as a share. With a WHOLE of 100, `%` may follow. */
bool options_read_share(const char *text, double whole, double *share);

#endif
