/* Parses options with getopt_long, and words its complaints. */
#include "cli/options.h"

#include "cli/message.h"

#include <getopt.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OPTIONS = 16, FIRST_LONG_CODE = 256, OPERAND = 1 };

struct parser {
  const struct command *command;
  const struct option_slot *slots;
  char letters[2 * MOST_OPTIONS + 4];
  struct option names[MOST_OPTIONS + 2];
};

/* MODE is getopt's: '+' stops at the first operand, '-' returns each in turn. */
static struct parser parser_for(const struct command *command, const struct option_slot *slots,
                                char mode) {
  struct parser parser = {command, slots, {mode, ':', 'h'}, {{"help", no_argument, NULL, 'h'}}};
  char *letter = parser.letters + 3;
  for (int i = 0; slots[i].name; i++) {
    g_assert(i < MOST_OPTIONS);
    int code = slots[i].letter ? slots[i].letter : FIRST_LONG_CODE + i;
    int argument = slots[i].flag ? no_argument : required_argument;
    parser.names[i + 1] = (struct option){slots[i].name, argument, NULL, code};
    if (!slots[i].letter) continue;
    *letter++ = slots[i].letter;
    if (!slots[i].flag) *letter++ = ':';
  }
  return parser;
}

static void store(const struct option_slot *slot) {
  if (slot->flag)
    *slot->flag = true;
  else
    *slot->value = optarg;
}

/* Stores options up to the next operand. Returns OPERAND, or -1 where the options end. */
static int read_options(const struct parser *parser, int argc, char **argv) {
  const char *name = parser->command->name;
  for (;;) {
    const char *word = argv[optind];
    int code = getopt_long(argc, argv, parser->letters, parser->names, NULL);
    if (code == -1 || code == OPERAND) return code;
    if (code == 'h') {
      printf("usage: parlance %s %s", name, parser->command->usage);
      exit(finish_output());
    }
    if (code == '?' && optopt >= FIRST_LONG_CODE)
      die(STATUS_USAGE, "'--%s' takes no value; see 'parlance %s --help'",
          parser->slots[optopt - FIRST_LONG_CODE].name, name);
    if (code == '?') die(STATUS_USAGE, "unknown option '%s'; see 'parlance %s --help'", word, name);
    if (code == ':' || (optarg && !*optarg))
      die(STATUS_USAGE, "'%s' needs a value; see 'parlance %s --help'", word, name);
    for (int i = 0; parser->slots[i].name; i++)
      if (parser->names[i + 1].val == code) store(&parser->slots[i]);
  }
}

static void keep_file(const struct command *command, const char **file, const char *operand) {
  if (*file)
    die(STATUS_USAGE, "%s takes one file, not both '%s' and '%s'; see 'parlance %s --help'",
        command->name, *file, operand, command->name);
  *file = operand;
}

const char *options_with_file(const struct command *command, const struct option_slot *slots,
                              int argc, char **argv) {
  struct parser parser = parser_for(command, slots, '-');
  const char *file = NULL;
  while (read_options(&parser, argc, argv) == OPERAND) keep_file(command, &file, optarg);
  for (int i = optind; i < argc; i++) keep_file(command, &file, argv[i]);
  return file;
}

const char *options_with_word(const struct command *command, const struct option_slot *slots,
                              int argc, char **argv, const char *what, const char **file) {
  struct parser parser = parser_for(command, slots, '-');
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  while (read_options(&parser, argc, argv) == OPERAND) g_ptr_array_add(operands, optarg);
  for (int i = optind; i < argc; i++) g_ptr_array_add(operands, argv[i]);
  if (operands->len < 1 || operands->len > 2)
    die(STATUS_USAGE, "%s takes %s, after the profile if you name one; see 'parlance %s --help'",
        command->name, what, command->name);
  *file = operands->len == 2 ? operands->pdata[0] : NULL;
  return operands->pdata[operands->len - 1];
}

char **options_with_command(const struct command *command, const struct option_slot *slots,
                            int argc, char **argv) {
  struct parser parser = parser_for(command, slots, '+');
  read_options(&parser, argc, argv);
  if (optind >= argc)
    die(STATUS_USAGE, "%s needs a command after it; see 'parlance %s --help'", command->name,
        command->name);
  return argv + optind;
}

const char **options_with_operands(const struct command *command, const struct option_slot *slots,
                                   int argc, char **argv, const char *what) {
  struct parser parser = parser_for(command, slots, '-');
  const char **operands = g_new0(const char *, argc), **next = operands;
  while (read_options(&parser, argc, argv) == OPERAND) *next++ = optarg;
  for (int i = optind; i < argc; i++) *next++ = argv[i];
  if (next == operands)
    die(STATUS_USAGE, "%s needs %s; see 'parlance %s --help'", command->name, what, command->name);
  return operands;
}

/* strtod alone would also take signs, `nan` and hexadecimal. */
bool options_read_share(const char *text, double whole, double *share) {
  char *end;
  *share = g_ascii_strtod(text, &end) / whole;
  if (end == text || end != text + strspn(text, "0123456789.")) return false;
  return (!*end || (whole == 100 && strcmp(end + (*end == ' '), "%") == 0)) && *share <= 1;
}
