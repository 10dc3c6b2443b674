/* A subcommand describes itself as data. Parsing, --help, the manual page and the shells'
 * completion all read that one description. To add one, define it in a file of its own in
 * cli/commands/, and list it in table.c there. */
#ifndef PARLANCE_CLI_USAGE_COMMAND_H
#define PARLANCE_CLI_USAGE_COMMAND_H

#include <glib.h>
#include <stdbool.h>

struct arguments;
struct view;

enum value_kind {
  VALUE_TEXT,
  VALUE_CHOICE, /* one of the option's `choices` or `views`, and by default the first */
  VALUE_FILE,
  VALUE_PROFILE,
  VALUE_FOLDER,
  VALUE_ARRAY, /* the name of one in the profile */
};

struct command_option {
  const char *name;
  char letter;       /* or zero */
  const char *value; /* what the help calls it; NULL if the option takes none */
  enum value_kind kind;
  const char *const *choices; /* mere suggestions, unless the kind is VALUE_CHOICE */
  const struct view *views;   /* in place of `choices` */
  bool is_list;               /* it may be repeated, and its values are joined with commas */
  const char *help;           /* a VALUE_CHOICE's values are added to it */
};

/* -o, for a profile and for any other file. */
#define PROFILE_OUTPUT(text) {"output", 'o', "FILE", VALUE_PROFILE, .help = text}
#define FILE_OUTPUT(text) {"output", 'o', "OUT", VALUE_FILE, .help = text}

enum operands {
  OPERANDS_NONE,
  OPERANDS_PROFILE,          /* [FILE] */
  OPERANDS_PROFILE_AND_WORD, /* [FILE] WORD */
  OPERANDS_ONE,
  OPERANDS_SEVERAL,
  OPERANDS_OPTIONAL, /* the command checks how many */
  OPERANDS_COMMAND,  /* which ends the options */
};

struct definition {
  const char *term;
  const char *meaning;
};

struct command {
  const char *name;
  const char *summary;
  const char *synopsis;    /* what follows the name */
  const char *description; /* one paragraph, or NULL */
  enum operands operands;
  enum value_kind operand_kind; /* of those that are neither [FILE] nor a command */
  const char *operand_meaning;  /* of the same, to say what is missing */
  const struct definition *terms;
  const struct command_option *const *options;
  const struct definition *examples;             /* at least one */
  int (*run)(const struct arguments *arguments); /* returns the exit status */
};

/* The lists above end with a null, which these add. Any but `examples` may be left out. */
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OPTIONS(...) ((const struct command_option *const[]){__VA_ARGS__, NULL})
#define DEFINITIONS(...) ((const struct definition[]){__VA_ARGS__, {NULL, NULL}})

/* NULL past the last. */
const struct command_option *command_option_at(const struct command *command, int index);
const char *command_choice_at(const struct command_option *option, int index);

/* "a, b or c", with REMARK after the first. Free it with g_free. */
char *command_list_choices(const struct command_option *option, const char *remark);

#endif
