/* Parses options with getopt_long, and words its complaints. */
#include "cli/usage/options.h"

#include "cli/usage/help.h"
#include "cli/usage/message.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define SEE_HELP "; see 'parlance %s --help'"

enum { FIRST_LONG_CODE = 256, OPERAND = 1 };

struct parser {
  char letters[2 * MOST_OPTIONS + 4];
  struct option names[MOST_OPTIONS + 2];
};

/* To getopt, '+' means to stop at the first operand, and '-' to return each in turn. */
static struct parser parser_for(const struct command *command) {
  struct parser parser = {{command->operands == OPERANDS_COMMAND ? '+' : '-', ':', 'h'},
                          {{"help", no_argument, NULL, 'h'}}};
  char *letter = parser.letters + 3;
  const struct command_option *option;
  for (int i = 0; (option = command_option_at(command, i)); i++) {
    g_assert(i < MOST_OPTIONS);
    int code = option->letter ? option->letter : FIRST_LONG_CODE + i;
    int argument = option->value ? required_argument : no_argument;
    parser.names[i + 1] = (struct option){option->name, argument, NULL, code};
    if (!option->letter) continue;
    *letter++ = option->letter;
    if (option->value) *letter++ = ':';
  }
  return parser;
}

static void check_option(const struct command *command, int code, const char *word) {
  if (code == '?' && optopt >= FIRST_LONG_CODE)
    die(STATUS_USAGE, "'--%s' takes no value" SEE_HELP,
        command_option_at(command, optopt - FIRST_LONG_CODE)->name, command->name);
  if (code == '?') die(STATUS_USAGE, "unknown option '%s'" SEE_HELP, word, command->name);
  if (code == ':' || (optarg && !*optarg))
    die(STATUS_USAGE, "'%s' needs a value" SEE_HELP, word, command->name);
}

static bool is_negative_number(const char *word) {
  return word && word[0] == '-' && (g_ascii_isdigit(word[1]) || word[1] == '.');
}

static void store_value(struct arguments *arguments, int index, const char *value) {
  const char *earlier = arguments->values[index];
  g_autofree char *list = earlier && command_option_at(arguments->command, index)->is_list
                              ? g_strconcat(earlier, ",", value, NULL)
                              : NULL;
  arguments->values[index] = list ? g_intern_string(list) : value;
}

/* Stores options up to the next operand, and returns false where the options end. */
static bool read_options(const struct parser *parser, int argc, char **argv,
                         struct arguments *arguments) {
  for (;;) {
    const char *word = argv[optind];
    if (arguments->command->operands == OPERANDS_SEVERAL && optind > 1 &&
        is_negative_number(word)) {
      optarg = argv[optind++];
      return true;
    }
    int code = getopt_long(argc, argv, parser->letters, parser->names, NULL);
    if (code == -1 || code == OPERAND) return code == OPERAND;
    if (code == 'h') exit(help_with(arguments->command));
    check_option(arguments->command, code, word);
    for (int i = 0; parser->names[i + 1].name; i++)
      if (parser->names[i + 1].val == code) store_value(arguments, i, optarg ? optarg : "");
  }
}

static void check_operands(const struct command *command, int count, char **operands) {
  const char *name = command->name, *meaning = command->operand_meaning;
  enum operands shape = command->operands;
  if (shape == OPERANDS_NONE && count)
    die(STATUS_USAGE, "%s takes only options, not '%s'" SEE_HELP, name, operands[0], name);
  if ((shape == OPERANDS_PROFILE || shape == OPERANDS_ONE) && count > 1)
    die(STATUS_USAGE, "%s takes one file, not both '%s' and '%s'" SEE_HELP, name, operands[0],
        operands[1], name);
  if (shape == OPERANDS_PROFILE_AND_WORD && (count < 1 || count > 2))
    die(STATUS_USAGE, "%s takes %s, after the profile if you name one" SEE_HELP, name, meaning,
        name);
  if (shape == OPERANDS_COMMAND && !count)
    die(STATUS_USAGE, "%s needs a command after it" SEE_HELP, name, name);
  if ((shape == OPERANDS_ONE || shape == OPERANDS_SEVERAL) && !count)
    die(STATUS_USAGE, "%s needs %s: parlance %s %s", name, meaning, name, command->synopsis);
}

struct arguments options_parse(const struct command *command, int argc, char **argv) {
  struct parser parser = parser_for(command);
  struct arguments arguments = {.command = command, .operands = argv};
  int count = 0;
  while (read_options(&parser, argc, argv, &arguments)) argv[count++] = optarg;
  for (int i = optind; i < argc; i++) argv[count++] = argv[i];
  argv[count] = NULL;
  check_operands(command, count, argv);
  if ((command->operands == OPERANDS_PROFILE && count == 1) ||
      (command->operands == OPERANDS_PROFILE_AND_WORD && count == 2))
    arguments.profile = *arguments.operands++;
  return arguments;
}

const char *option_text(const struct arguments *arguments, const struct command_option *option) {
  for (int i = 0; command_option_at(arguments->command, i); i++)
    if (command_option_at(arguments->command, i) == option) return arguments->values[i];
  return NULL;
}

bool option_is_given(const struct arguments *arguments, const struct command_option *option) {
  return option_text(arguments, option) != NULL;
}

int option_choice(const struct arguments *arguments, const struct command_option *option) {
  const char *text = option_text(arguments, option), *choice;
  for (int i = 0; (choice = command_choice_at(option, i)); i++)
    if (!text || strcmp(choice, text) == 0) return i;
  die(STATUS_USAGE, "there is no %s '%s'; use %s", option->name, text,
      command_list_choices(option, ""));
}

/* strtod alone would also take signs, `nan` and hexadecimal. */
bool options_read_share(const char *text, double whole, double *share) {
  char *end;
  *share = g_ascii_strtod(text, &end) / whole;
  if (end == text || end != text + strspn(text, "0123456789.")) return false;
  return (!*end || (whole == 100 && strcmp(end + (*end == ' '), "%") == 0)) && *share <= 1;
}
