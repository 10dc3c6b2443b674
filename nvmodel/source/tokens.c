/* One scanner for C, C++ and both forms of Fortran. It never fails: odd text gives odd tokens. */
#include "nvmodel/source/tokens.h"

#include <string.h>

enum { CONTINUATION_COLUMN = 5 };

struct scanner {
  struct tokens *tokens;
  enum language language;
  const char *at, *line_start;
  unsigned line;
  int open;
  bool continues;
};

const struct token *token_at(const struct tokens *tokens, int index) {
  static const struct token end = {";", 0, 0, NO_TOKEN, NO_TOKEN, false};
  return (unsigned)index < tokens->all->len ? &g_array_index(tokens->all, struct token, index)
                                            : &end;
}

bool token_is(const struct tokens *tokens, int index, const char *choices) {
  const char *text = token_at(tokens, index)->text;
  size_t length = strlen(text);
  for (const char *at = choices; (at = strstr(at, text)); at++)
    if ((at == choices || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  return false;
}

static void add(struct scanner *scanner, const char *text, bool is_word) {
  GArray *all = scanner->tokens->all;
  struct token token = {g_string_chunk_insert_const(scanner->tokens->texts, text),
                        scanner->line,
                        scanner->at - scanner->line_start + 1,
                        NO_TOKEN,
                        scanner->open,
                        is_word};
  if (strchr(")]}", *text) && scanner->open != NO_TOKEN) {
    struct token *opening = &g_array_index(all, struct token, scanner->open);
    opening->partner = (int)all->len;
    token.partner = scanner->open;
    token.outer = scanner->open = opening->outer;
  }
  if (strchr("([{", *text)) scanner->open = (int)all->len;
  g_array_append_val(all, token);
}

static void advance(struct scanner *scanner, size_t count) {
  for (; count && *scanner->at; count--)
    if (*scanner->at++ == '\n') {
      scanner->line++;
      scanner->line_start = scanner->at;
    }
}

static void skip_line(struct scanner *scanner) {
  advance(scanner, strcspn(scanner->at, "\n"));
  while (!scanner->tokens->is_fortran && *scanner->at && scanner->at[-1] == '\\') {
    advance(scanner, 1);
    advance(scanner, strcspn(scanner->at, "\n"));
  }
}

static bool is_word_part(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$' || c < 0; }

static size_t token_length(const char *at, bool is_fortran) {
  static const char *const pairs[] = {"->", "::", "==", "!=", "<=", ">=", "+=", "-=",
                                      "*=", "/=", "|=", "&=", "&&", "||", "++", "=>"};
  size_t length = 0;
  while (is_word_part(at[length]) || (g_ascii_isdigit(*at) && at[length] == '\'')) length++;
  if (length) return length;
  if (*at == '"' || *at == '\'') {
    for (length = 1; at[length] && at[length] != *at && at[length] != '\n'; length++)
      length += !is_fortran && at[length] == '\\' && at[length + 1];
    return length + (at[length] == *at);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
    if (at[0] == pairs[i][0] && at[1] == pairs[i][1]) return 2;
  return 1;
}

static void scan_token(struct scanner *scanner) {
  size_t length = token_length(scanner->at, scanner->tokens->is_fortran);
  g_autofree char *text = scanner->tokens->is_fortran ? g_ascii_strdown(scanner->at, (gssize)length)
                                                      : g_strndup(scanner->at, length);
  add(scanner, text, is_word_part(*text) && !g_ascii_isdigit(*text));
  advance(scanner, length);
}

static void scan_c(struct scanner *scanner) {
  const char *at = scanner->at;
  if (*at == '#' || (at[0] == '/' && at[1] == '/')) {
    skip_line(scanner);
  } else if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    advance(scanner, end ? (size_t)(end + 2 - at) : strlen(at));
  } else if (g_ascii_isspace(*at)) {
    advance(scanner, 1);
  } else {
    scan_token(scanner);
  }
}

static void start_fortran_line(struct scanner *scanner) {
  const char *at = scanner->at;
  bool is_fixed = scanner->language == LANGUAGE_FIXED_FORTRAN;
  size_t indent = strspn(at, " \t\r");
  if (strchr("!#\n", at[indent]) || (is_fixed && strchr("cC*", *at))) {
    skip_line(scanner);
    return;
  }
  if (is_fixed && strspn(at, " ") == CONTINUATION_COLUMN)
    advance(scanner, CONTINUATION_COLUMN + 1);
  else if (!scanner->continues)
    add(scanner, ";", false);
  if (at[indent] == '&' && scanner->at == at) advance(scanner, indent + 1);
  scanner->continues = false;
}

static void scan_fortran(struct scanner *scanner) {
  if (scanner->at == scanner->line_start) start_fortran_line(scanner);
  scanner->continues |= *scanner->at == '&';
  if (*scanner->at == '!')
    skip_line(scanner);
  else if (!*scanner->at || g_ascii_isspace(*scanner->at) || *scanner->at == '&')
    advance(scanner, 1);
  else
    scan_token(scanner);
}

struct tokens *tokens_new(const char *text, enum language language) {
  struct tokens *tokens = g_new(struct tokens, 1);
  *tokens = (struct tokens){g_array_new(FALSE, FALSE, sizeof(struct token)),
                            g_string_chunk_new(4096), language != LANGUAGE_C};
  struct scanner scanner = {tokens, language, text, text, 1, NO_TOKEN, false};
  while (*scanner.at) (tokens->is_fortran ? scan_fortran : scan_c)(&scanner);
  return tokens;
}

void tokens_free(struct tokens *tokens) {
  if (!tokens) return;
  g_array_unref(tokens->all);
  g_string_chunk_free(tokens->texts);
  g_free(tokens);
}

int tokens_find(const struct tokens *tokens, unsigned line, unsigned column) {
  int low = 0, high = (int)tokens->all->len;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (token_at(tokens, middle)->line < line)
      low = middle + 1;
    else
      high = middle;
  }
  if (!line || token_at(tokens, low)->line != line) return NO_TOKEN;
  while (token_at(tokens, low + 1)->line == line && token_at(tokens, low + 1)->column <= column)
    low++;
  return low;
}
