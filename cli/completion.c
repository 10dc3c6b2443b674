/* Follows a half-typed command line through its command's description. */
#include "cli/completion.h"

#include "cli/commands/table.h"
#include "cli/live/subject.h"
#include "cli/profiles/files.h"
#include "cli/usage/message.h"
#include "nvmodel/profile/profile.h"
#include "viewer/text/text.h"

#include <string.h>

/* What the words before the cursor amount to. */
struct line {
  const struct command *command;
  const struct command_option *pending; /* whose value comes next */
  const char *profile;
  int operand_count;
  int first_operand; /* its place among the words, from 1 */
  bool options_ended;
};

/* The word at the cursor may lack its closing quote. */
static char *unquote(const char *word) {
  static const char *const endings[] = {"", "'", "\""};
  g_autofree char *home = g_shell_quote(g_getenv("HOME") ? g_getenv("HOME") : "~");
  bool is_at_home = g_str_has_prefix(word, "~/");
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *closed =
        g_strconcat(is_at_home ? home : "", word + is_at_home, endings[i], NULL);
    char *plain = g_shell_unquote(closed, NULL);
    if (plain) return plain;
  }
  return g_strdup(word);
}

static void offer(const char *typed, const char *word, const char *meaning) {
  if (!word || !g_str_has_prefix(word, typed)) return;
  g_autofree char *printable = text_printable(word);
  if (strcmp(printable, word) == 0) printf("word\t%s\t%s\n", word, meaning);
}

static void offer_commands(const char *typed) {
  for (const struct command *const *command = commands; *command; command++)
    offer(typed, (*command)->name, (*command)->summary);
}

static void offer_first_words(const char *typed) {
  static const char *const compilers[] = {"cc",    "c++",     "gcc",   "g++",
                                          "clang", "clang++", "mpicc", "mpicxx"};
  offer_commands(typed);
  if (!*typed) return;
  offer(typed, "--help", "list the commands");
  offer(typed, "--version", "print the version");
  for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
    g_autofree char *path = g_find_program_in_path(compilers[i]);
    if (path) offer(typed, compilers[i], "compile or link, with probes");
  }
}

static void offer_options(const struct command *command, const char *typed) {
  const struct command_option *option;
  for (int i = 0; (option = command_option_at(command, i)); i++) {
    g_autofree char *word = g_strconcat("--", option->name, NULL);
    offer(typed, word, option->help);
  }
  offer(typed, "--help", "describe this command");
}

/* Where there is no profile this dies, unheard: the scripts discard standard error. */
static void offer_arrays(const char *file, const char *typed) {
  g_autofree char *path = subject_choose_file(file);
  sqlite3 *profile = files_open_profile(path);
  g_autoptr(Rows) arrays =
      files_query(profile, "SELECT DISTINCT name FROM arrays WHERE name <> '(no array)'");
  for (int row = 0; row < arrays->count; row++) offer(typed, rows_text(arrays, row, "name"), "");
  sqlite3_close(profile);
}

static void offer_kind(const struct line *line, enum value_kind kind, const char *typed) {
  if (kind == VALUE_FILE) puts("files\t*");
  if (kind == VALUE_PROFILE) puts("files\t*" PROFILE_SUFFIX);
  if (kind == VALUE_FOLDER) puts("folders");
  if (kind == VALUE_ARRAY) offer_arrays(line->profile, typed);
}

static void offer_values(const struct line *line, const struct command_option *option,
                         const char *typed) {
  for (int i = 0; command_choice_at(option, i); i++) offer(typed, command_choice_at(option, i), "");
  offer_kind(line, option->kind, typed);
}

static void offer_operands(const struct line *line, const char *typed) {
  enum operands shape = line->command->operands;
  bool is_first = !line->operand_count, has_word = shape == OPERANDS_PROFILE_AND_WORD;
  if (is_first && (shape == OPERANDS_PROFILE || has_word)) offer_kind(line, VALUE_PROFILE, typed);
  if (shape == OPERANDS_SEVERAL || shape == OPERANDS_OPTIONAL ||
      (is_first && shape == OPERANDS_ONE) || (has_word && line->operand_count < 2))
    offer_kind(line, line->command->operand_kind, typed);
  else if (shape == OPERANDS_NONE || !is_first)
    offer_options(line->command, typed);
}

/* The option with a value that the first LENGTH bytes of WORD name, or NULL. */
static const struct command_option *find_option(const struct command *command, const char *word,
                                                size_t length) {
  g_autofree char *name = g_strndup(word, length);
  const struct command_option *option;
  for (int i = 0; (option = command_option_at(command, i)); i++) {
    bool is_long = g_str_has_prefix(name, "--") && strcmp(name + 2, option->name) == 0;
    if (option->value && (is_long || (length == 2 && name[1] == option->letter))) break;
  }
  return option;
}

static bool is_option(const struct line *line, const char *word) {
  return *word == '-' && !line->options_ended;
}

static void follow(struct line *line, const char *word, int place) {
  if (line->pending) {
    line->pending = NULL;
  } else if (is_option(line, word)) {
    line->options_ended = strcmp(word, "--") == 0;
    line->pending = find_option(line->command, word, strlen(word));
  } else if (!line->operand_count++) {
    line->profile = word;
    line->first_operand = place;
    line->options_ended |= line->command->operands == OPERANDS_COMMAND;
  }
}

static void complete_command(const struct command *command, char **words, int last) {
  struct line line = {.command = command};
  for (int i = 1; i < last; i++) follow(&line, words[i], i + 1);
  const char *typed = words[last], *equals = strchr(typed, '=');
  if (!line.pending && is_option(&line, typed) && equals) {
    line.pending = find_option(command, typed, equals - typed);
    if (line.pending) typed = equals + 1;
  }
  if (line.pending)
    offer_values(&line, line.pending, typed);
  else if (is_option(&line, typed))
    offer_options(command, typed);
  else if (command->operands == OPERANDS_COMMAND)
    printf("command\t%d\n", line.operand_count ? line.first_operand : last + 1);
  else
    offer_operands(&line, typed);
}

int completion_print(char **words) {
  int count = (int)g_strv_length(words);
  g_auto(GStrv) plain = g_new0(char *, count + 1);
  for (int i = 0; i < count; i++) plain[i] = unquote(words[i]);
  const struct command *command = count ? command_find(plain[0]) : NULL;
  if (count < 2)
    offer_first_words(count ? plain[0] : "");
  else if (command)
    complete_command(command, plain, count - 1);
  else if (!strcmp(plain[0], "help") || !strcmp(plain[0], "--help"))
    offer_commands(plain[count - 1]);
  else
    puts("command\t1");
  return finish_output();
}
