/* generate-nests SEED: prints a program of random loop nests, in the words of programs/nests.h.
 *
 * Every loop ends within MAX_TRIPS, and every subscript stays inside its array. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FUNCTIONS = 10, HELPERS = 3, MAX_DEPTH = 3, MAX_TRIPS = 9 };

/* Where a statement stands, and so what it may do. */
struct place {
  int function;
  int depth; /* The variables i0 to i<depth> are in scope. */
  int guards;
  int label; /* Of the end of an enclosing loop, or 0. */
  bool may_break, in_team;
};

static uint64_t state;
static int labels;

static int below(int limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (unsigned)limit);
}

static void value(struct place at, int budget);
static void condition(struct place at, int budget);
static void element(struct place at);
static void block(struct place at);
static void subscript(struct place at);

/* Prints a form, in which each of these stands for something:
 *   # the next argument   @ a variable in scope   $ a number from 1 to 4   ~ a subscript
 *   E an element          V a value               C a condition            B a block
 * The letters count only after a backquote. */
static void emit(struct place at, int budget, const char *form, ...) {
  va_list arguments;
  va_start(arguments, form);
  for (const char *c = form; *c; c++) {
    switch (*c == '`' ? -*++c : *c) {
    case '#': printf("%d", va_arg(arguments, int)); break;
    case '@': printf("i%d", below(2) ? at.depth : below(at.depth + 1)); break;
    case '$': printf("%d", 1 + below(4)); break;
    case '~': subscript(at); break;
    case -'E': element(at); break;
    case -'V': value(at, budget - 1); break;
    case -'C': condition(at, budget - 1); break;
    case -'B': block(at); break;
    default: putchar(*c);
    }
  }
  va_end(arguments);
}

#define COUNT(forms) ((int)(sizeof(forms) / sizeof *(forms)))

static void subscript(struct place at) {
  static const char *const forms[] = {"@", "@", "@ + $", "$ * @ + @", "$", "R(keys[@])", "40 - @"};
  emit(at, 0, forms[below(COUNT(forms))]);
}

static void element(struct place at) {
  static const char *const forms[] = {
      "fixed[~]",   "plane[@][@]", "narrow[~]", "cells[~].wide", "(cells + (~))->thin", "p[~]",
      "*(q + (~))", "p[~]",        "first[~]",  "*walk",         "(@ % 2 ? p : q)[~]",  "slot(~)",
  };
  emit(at, 0, forms[below(COUNT(forms))]);
}

static void condition(struct place at, int budget) {
  static const char *const forms[] = {
      "@ % $ == 1", "@ > $", "R(keys[~]) % 3 == 0", "@ == $", "(`C && `C)", "(`C || `C)",
  };
  emit(at, budget, forms[below(budget > 0 ? COUNT(forms) : 4)]);
}

static void value(struct place at, int budget) {
  static const char *const forms[] = {
      "R(`E)", "R(`E)", "@", "(`V + `V)", "(`C ? `V : `V)", "(`C && R(`E))", "peek(q, @)",
  };
  emit(at, budget, forms[below(budget > 0 ? COUNT(forms) : 3)]);
}

static void serial_loop(struct place at) {
  static const char *const heads[] = {
      "for (int i# = 0; i# < #; i#++) { ITERATE\n",
      "for (int i# = $; i# <= #; i# += $) { ITERATE\n",
      "for (int i# = 0; i# < R(keys[$]) % (# + 1); ++i#) { ITERATE\n",
      "for (int i# = @ % 3; i# < # - @; i#++) { ITERATE\n",
      "for (int i# = 0; i# < # && R(keys[i#]) % 5; i#++) { ITERATE\n",
  };
  int i = at.depth + 1, trips = below(MAX_TRIPS + 1), shape = below(COUNT(heads) + 4);
  struct place inner = {at.function, i, at.guards, at.label, true, at.in_team};
  int label = below(3) ? 0 : ++labels;
  if (label) inner.label = label;
  printf("{ ENTER ");
  switch (shape - COUNT(heads)) {
  case 0: emit(at, 0, "for (int i# = #; i# >= 0; i# -= $) { ITERATE\n", i, trips, i, i); break;
  case 1: emit(at, 0, "int i# = #; while (i#-- > 0) { ITERATE\n", i, trips, i); break;
  case 2: emit(at, 0, "int i# = 0; do { ITERATE\n", i); break;
  case 3:
    emit(at, 0, "for (int i# = 0;; i#++) { ITERATE if (i# >= #) break;\n", i, i, i, trips);
    break;
  default: emit(at, 0, heads[shape], i, i, trips, i, i);
  }
  emit(inner, 0, shape == COUNT(heads) + 2 ? "`B} while (++i# < #); }\n" : "`B} }\n", i, trips);
  if (label) printf("out%d:;\n", label);
}

static void parallel_loop(struct place at) {
  static const char *const schedules[] = {"static", "static, 1", "dynamic", "guided"};
  int i = at.depth + 1;
  printf("{ ENTER_NEXT\n#pragma omp parallel for reduction(+ : sum) schedule(%s)\n",
         schedules[below(COUNT(schedules))]);
  emit((struct place){at.function, i, at.guards, 0, false, true}, 0,
       "for (int i# = 0; i# < #; i#++) { ITERATE\n`B} }\n", i, i, 1 + below(MAX_TRIPS), i);
}

static void jump(struct place at) {
  int kind = below(4);
  if (kind == 0 && at.may_break)
    emit(at, 2, "if (`C) break;\n");
  else if (kind == 1 && at.label)
    emit(at, 2, "if (`C) goto out#;\n", at.label);
  else if (kind == 2 && !at.in_team)
    emit(at, 2, "if (`C) return sum + `V;\n");
  else if (at.depth)
    emit(at, 2, "if (`C) continue;\n");
}

static void branch(struct place at) {
  static const char *const forms[] = {
      "if (`C) {\n`B}\n",
      "if (`C) {\n`B} else {\n`B}\n",
      "switch (@ % 4) {\ncase 0:;\n`Bcase 1:;\n`Bbreak;\ncase 2:;\n`B}\n",
  };
  at.guards++;
  emit(at, 2, forms[below(COUNT(forms))]);
}

static void move_pointer(struct place at) {
  static const char *const forms[] = {
      "{ unsigned *held = p; p = q; q = held; }\n",
      "if (`C) p = fixed;\n",
      "walk = q + @;\n",
      "ENTER for (walk = p; walk < p + 6; walk++) { ITERATE if (`C) break; RW(*walk) += `V; }\n",
      "walk = second; W(*walk++) = 1;\n",
  };
  emit(at, 1, forms[below(COUNT(forms))]);
}

static void assignment(struct place at) {
  static const char *const forms[] = {
      "W(`E) = `V;\n",
      "RW(`E) += `V;\n",
      "sum += `V;\n",
      "RW(`E)++;\n",
      "W(cells[@]) = R(cells[@ + 20]);\n",
      "{ unsigned *row = `C ? p : q + @; if (`C) W(row[@]) = `V; }\n",
      "`C ? (void)RW(`E)-- : (void)0;\n",
      "if (`C) W(`E) = `V;\n",
  };
  emit(at, 2, forms[below(COUNT(forms))]);
}

static void statement(struct place at) {
  bool is_helper = at.function < HELPERS;
  bool may_nest = at.depth < (is_helper ? 1 : MAX_DEPTH);
  int kind = below(at.depth ? 14 : 5);
  if (kind == 0 && may_nest && !is_helper && !at.in_team && at.depth < 2)
    parallel_loop(at);
  else if (kind < 4 && may_nest)
    serial_loop(at);
  else if (kind == 4 && !is_helper)
    emit(at, 0, "sum += nest#(@, q, p);\n", below(HELPERS));
  else if (kind == 5 && at.guards < 2)
    branch(at);
  else if (kind == 6 || kind == 7)
    jump(at);
  else if (kind == 8 && !at.in_team)
    move_pointer(at);
  else
    assignment(at);
}

static void block(struct place at) {
  for (int n = 1 + below(at.guards ? 2 : 4); n > 0; n--) statement(at);
}

int main(int argc, char **argv) {
  if (argc != 2) return fputs("usage: generate-nests SEED\n", stderr), 2;
  state = strtoull(argv[1], NULL, 10) * 0x9E3779B97F4A7C15U;
  puts("#include \"nests.h\"");
  for (int f = 0; f < FUNCTIONS; f++)
    emit((struct place){.function = f}, 0,
         "unsigned nest#(int i0, unsigned *p, unsigned *q) {\n"
         "unsigned sum = 0, *walk = p;\n`Breturn sum;\n}\n",
         f);
  puts("int main(void) {\nprepare();");
  printf("ENTER for (int i = 0; i < LENGTH; i++) { ITERATE W(keys[i]) = i * i / %d + i; }\n",
         2 + below(9));
  for (int f = 0; f < FUNCTIONS; f++)
    printf("nest%d(%d, first, second), nest%d(%d, second, fixed);\n", f, f % 3, f, 3 + f % 5);
  puts("}");
  return 0;
}
