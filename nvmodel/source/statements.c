/* Reads assignments, declarations and calls from tokens. Whatever has another form goes nowhere. */
#include "nvmodel/source/statements.h"

enum { LONGEST_STATEMENT = 400 };

#define KEYWORDS "if while for switch return sizeof else do new assert"
#define OPENERS "( [ {"
#define CLOSERS ") ] }"

static const struct destination nowhere = {GOES_NOWHERE, NO_TOKEN, "", 0, false, false, false};

static bool is_name(const struct tokens *tokens, int at) {
  return token_at(tokens, at)->is_word && !token_is(tokens, at, KEYWORDS);
}

static int partner(const struct tokens *tokens, int at) { return token_at(tokens, at)->partner; }

static void prepend(struct destination *found, const char *sign, const char *text) {
  g_autofree char *path = g_strconcat(sign, text, found->path, NULL);
  g_strlcpy(found->path, path, sizeof found->path);
}

/* The token before `<...>`, if these end at `at`; else `at`. */
static int before_template(const struct tokens *tokens, int at) {
  int depth = 0;
  if (!token_is(tokens, at, ">")) return at;
  for (int i = at; !token_is(tokens, i, "; { } ="); i--) {
    depth += token_is(tokens, i, ">") - token_is(tokens, i, "<");
    if (!depth) return i - 1;
  }
  return at;
}

/* Whether `at` ends a type, so that stars after it declare a pointer. */
static bool ends_type(const struct tokens *tokens, int at) {
  return is_name(tokens, at) || token_is(tokens, at, "> ,");
}

static void count_stars(const struct tokens *tokens, struct destination *found) {
  int at = found->root - 1;
  while (token_is(tokens, at, "* (")) at--;
  for (int i = at + 1; i < found->root; i++) found->dereferences += token_is(tokens, i, "*");
  bool is_declaration = ends_type(tokens, at) && !token_is(tokens, at + 1, "(");
  if (is_declaration) found->dereferences = 0;
}

/* `double (*a)[n]` declares `a`. */
static bool declares_rows(const struct tokens *tokens, int close) {
  int open = partner(tokens, close);
  return token_is(tokens, open + 1, "*") && ends_type(tokens, open - 1);
}

/* The variable, with its members and subscripts, that ends at a token. */
static struct destination lvalue_before(const struct tokens *tokens, int at) {
  struct destination found = nowhere;
  for (;;) {
    if (token_is(tokens, at, tokens->is_fortran ? ")" : "]")) {
      prepend(&found, "[]", "");
      at = partner(tokens, at) - 1;
    } else if (token_is(tokens, at, ")") && declares_rows(tokens, at) && is_name(tokens, at - 1)) {
      return (struct destination){.kind = GOES_TO_VARIABLE, .root = at - 1};
    } else if (token_is(tokens, at, ")") && !is_name(tokens, partner(tokens, at) - 1)) {
      at--;
    } else if (is_name(tokens, at) && token_is(tokens, at - 1, tokens->is_fortran ? "%" : ". ->")) {
      prepend(&found, ".", token_at(tokens, at)->text);
      at -= 2;
    } else {
      break;
    }
  }
  if (!is_name(tokens, at)) return nowhere;
  found.kind = GOES_TO_VARIABLE;
  found.root = at;
  count_stars(tokens, &found);
  return found;
}

static struct destination with_suffix(struct destination found, const char *suffix) {
  g_strlcat(found.path, suffix, sizeof found.path);
  return found;
}

static int position_in(const struct tokens *tokens, int open, int at) {
  int position = 0;
  for (int i = open + 1; i < at; i++)
    position += token_at(tokens, i)->outer == open && token_is(tokens, i, ",");
  return position;
}

/* `name(...)` or `name{...}`: a method of a container, or the variable that is being made. */
static struct destination destination_of_named(const struct tokens *tokens, int name) {
  if (token_is(tokens, name - 1, ". ->")) return lvalue_before(tokens, name - 2);
  return (struct destination){
      .kind = GOES_TO_VARIABLE, .root = name, .is_guess = true, .is_constructed = true};
}

static bool is_declared_at(const struct tokens *tokens, int name) {
  if (!is_name(tokens, name)) return false;
  if (token_is(tokens, name - 1, ","))
    return !token_is(tokens, token_at(tokens, name)->outer, "( [");
  return is_name(tokens, name - 1) || token_is(tokens, name - 1, "> :");
}

/* A value is among the arguments or initialisers that open at `open`. */
static struct destination destination_inside(const struct tokens *tokens, int open, int value) {
  int before = open - 1;
  if (token_is(tokens, before, "push_back emplace_back") && token_is(tokens, before - 1, ". ->"))
    return with_suffix(destination_of_named(tokens, before), "[]");
  if (token_is(tokens, before, "reset") || is_declared_at(tokens, before))
    return destination_of_named(tokens, before);
  if (token_is(tokens, open, "(")) {
    bool only_wraps = !is_name(tokens, before);
    return only_wraps ? destination_of_result(tokens, open) : nowhere;
  }
  bool is_literal =
      token_is(tokens, before, ")") && token_is(tokens, partner(tokens, before) - 1, "= return (");
  if (!token_is(tokens, open, "{") || !(is_literal || token_is(tokens, before, "= return , {")))
    return nowhere;
  g_autofree char *member = g_strdup_printf(".#%d", position_in(tokens, open, value));
  return with_suffix(destination_of_result(tokens, open), member);
}

static struct destination destination_of_assignment(const struct tokens *tokens, int sign) {
  if (token_is(tokens, sign - 2, ".") && token_is(tokens, sign - 3, "{ ,")) {
    g_autofree char *member = g_strconcat(".", token_at(tokens, sign - 1)->text, NULL);
    return with_suffix(destination_of_result(tokens, token_at(tokens, sign)->outer), member);
  }
  struct destination found = lvalue_before(tokens, sign - 1);
  /* In `double *rows[2] = {...}`, the brackets are the type's. */
  if (token_is(tokens, sign + 1, "{") && token_is(tokens, sign - 1, "]")) *found.path = 0;
  return found;
}

struct destination destination_of_result(const struct tokens *tokens, int call) {
  if (token_is(tokens, call, CLOSERS)) call = partner(tokens, call);
  if (token_is(tokens, call, "=")) return destination_of_assignment(tokens, call);
  if (token_is(tokens, call, "return")) return (struct destination){.kind = GOES_TO_CALLER};
  for (int at = call - 1; !token_is(tokens, at, "; }"); at--) {
    if (token_is(tokens, at, "= return")) return destination_of_result(tokens, at);
    if (token_is(tokens, at, OPENERS)) return destination_inside(tokens, at, call);
    if (token_is(tokens, at, ",")) {
      int open = token_at(tokens, at)->outer;
      return token_is(tokens, open, OPENERS) ? destination_inside(tokens, open, call) : nowhere;
    }
    at = token_is(tokens, at, CLOSERS) ? partner(tokens, at) : before_template(tokens, at);
  }
  return nowhere;
}

int statement_callee(const struct tokens *tokens, int near) {
  if (token_is(tokens, near, ") }")) near = partner(tokens, near);
  if (token_is(tokens, near, "( {")) near = before_template(tokens, near - 1);
  return is_name(tokens, near) ? near : NO_TOKEN;
}

struct destination destination_of_object(const struct tokens *tokens, int call) {
  int name = statement_callee(tokens, call);
  if (token_is(tokens, call, "]")) call = partner(tokens, call);
  if (token_is(tokens, call, "[ +=")) return lvalue_before(tokens, call - 1);
  if (name == NO_TOKEN) return destination_of_result(tokens, call);
  /* clang points at the start of `a[i]` or `a.b = c`. */
  if (token_is(tokens, name + 1, "[") && !is_declared_at(tokens, name))
    return lvalue_before(tokens, name);
  if (token_is(tokens, name - 1, ". ->") || is_declared_at(tokens, name))
    return destination_of_named(tokens, name);
  struct destination found = destination_of_result(tokens, name);
  found.is_constructed = true;
  return found;
}

int statement_find_call(const struct tokens *tokens, int near, const char *choices) {
  int found = NO_TOKEN, first = near;
  if (token_is(tokens, statement_callee(tokens, near), choices))
    return statement_callee(tokens, near);
  while (!token_is(tokens, first, ";") && near - first < LONGEST_STATEMENT) first--;
  for (int at = first + 1; !token_is(tokens, at, ";") && at - near < LONGEST_STATEMENT; at++) {
    bool is_called = token_is(tokens, at + 1, "( <") || token_is(tokens, at, "new");
    if (is_called && token_is(tokens, at, choices) &&
        (found == NO_TOKEN || ABS(at - near) < ABS(found - near)))
      found = at;
  }
  return found;
}

static bool ends_procedure(const struct tokens *tokens, int at) {
  return token_is(tokens, at - 1, ";") &&
         (token_is(tokens, at, "contains endsubroutine endfunction endprogram") ||
          (token_is(tokens, at, "end") &&
           token_is(tokens, at + 1, "; subroutine function program procedure")));
}

int statement_next_token(const struct tokens *tokens, int at) {
  for (int interfaces = 0; (unsigned)++at < tokens->all->len;) {
    if (token_is(tokens, at, "interface") && !token_is(tokens, at + 1, "= %"))
      interfaces += token_is(tokens, at - 1, "; abstract") - token_is(tokens, at - 1, "end");
    interfaces -= token_is(tokens, at, "endinterface");
    if (interfaces <= 0) return ends_procedure(tokens, at) ? NO_TOKEN : at;
  }
  return NO_TOKEN;
}

int statement_only_call(const struct tokens *tokens, unsigned function_line, const char *name) {
  int found = NO_TOKEN, at = tokens_find(tokens, function_line, 0);
  for (; at != NO_TOKEN; at = statement_next_token(tokens, at)) {
    if (!token_is(tokens, at, name) || !token_is(tokens, at - 1, "call")) continue;
    if (found != NO_TOKEN) return NO_TOKEN;
    found = at;
  }
  return found;
}

static int arguments_of(const struct tokens *tokens, int callee) {
  int open = callee + 1;
  while (!token_is(tokens, open, "( ;")) open++;
  return partner(tokens, open) == NO_TOKEN ? NO_TOKEN : open;
}

/* The comma or bracket after an argument. */
static int end_of_argument(const struct tokens *tokens, int open, int position) {
  for (int at = open + 1; at < partner(tokens, open); at++)
    if (token_at(tokens, at)->outer == open && token_is(tokens, at, ",") && !position--) return at;
  return position ? NO_TOKEN : partner(tokens, open);
}

int statement_count_arguments(const struct tokens *tokens, int callee) {
  int open = arguments_of(tokens, callee), count = 1;
  for (int at = open + 1; at < partner(tokens, open); at++)
    if (token_at(tokens, at)->outer == open)
      count += token_is(tokens, at, ",") - token_is(tokens, at, "=");
  return count;
}

struct destination destination_of_argument(const struct tokens *tokens, int callee, int position) {
  int end = end_of_argument(tokens, arguments_of(tokens, callee), position);
  if (end == NO_TOKEN) return nowhere;
  struct destination found = lvalue_before(tokens, end - 1);
  int before = found.root - 1;
  while (token_is(tokens, before, "(") && token_is(tokens, before - 1, "( &")) before--;
  found.is_address = token_is(tokens, before, "&");
  return token_is(tokens, before, "& ( ) , * ::") ? found : nowhere;
}

static int end_of_function(const struct tokens *tokens, int at, unsigned function_line) {
  int end = NO_TOKEN;
  while ((at = token_at(tokens, at)->outer) != NO_TOKEN &&
         (token_at(tokens, at)->line >= function_line || end == NO_TOKEN))
    if (token_is(tokens, at, "{")) end = partner(tokens, at);
  return end;
}

/* The pointer itself, perhaps cast or past a header, and nothing that is read through it. */
static bool is_passed_whole(const struct tokens *tokens, int at) {
  return token_is(tokens, at - 1, "= return ( ) { , :") && token_is(tokens, at + 1, "; ) , } +");
}

struct destination destination_of_local(const struct tokens *tokens, int root,
                                        unsigned function_line, bool to_locals) {
  const char *name = token_at(tokens, root)->text;
  struct destination first = nowhere;
  int end = end_of_function(tokens, root, function_line);
  for (int at = root + 1; at < end; at++) {
    if (token_at(tokens, at)->text != name || !is_passed_whole(tokens, at)) continue;
    struct destination found = destination_of_result(tokens, at);
    if (found.kind == GOES_TO_CALLER) return found;
    if (first.kind || !found.kind || found.is_guess || token_is(tokens, at + 1, "+")) continue;
    bool is_other = token_at(tokens, found.root)->text != name;
    if (is_other && (to_locals || *found.path || found.dereferences)) first = found;
  }
  return first;
}
