/* Recognises a program that was named where a compiler belongs. Compilers go by any name and may
 * be instrumented themselves, so in doubt a command is a compiler's: no build may stop here. */
#include "instrumenter/wrapper/mistake.h"

#include "instrumenter/wrapper/invocation/compiler.h"
#include "instrumenter/wrapper/steps/reason.h"

#include <glib.h>
#include <stdio.h>

static bool any_matches(char *const *words, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  for (; *words; words++)
    if (g_regex_match(regex, *words, 0, NULL)) return true;
  return false;
}

static bool names_code(char *const *arguments) {
  return any_matches(arguments, "^@|\\.(c|cc|cp|cpp|cxx|c\\+\\+|C|CPP|ii?|h|hh|hpp|hxx|[sS]|asm|cu|"
                                "hip|mm?|[fF][0-9]*|l?o|obj|a|so(\\.[0-9]+)*)$");
}

/* A query such as `-dumpmachine` has no operand. */
static bool has_compiler_flags(char *const *arguments) {
  return *arguments && (any_matches(arguments, "^(-[cES]?|-Wl,.*|--version)$") ||
                        !any_matches(arguments, "^[^-]"));
}

/* As in `env LANG=C gcc -v`. */
static bool names_compiler(char *const *words) {
  for (; *words; words++)
    if (compiler_is_known(*words)) return true;
  return false;
}

static bool is_build_tool(const char *word) {
  return g_regex_match_simple("(^|/)(g?make|ninja|cmake|meson|configure)$", word, G_REGEX_RAW, 0);
}

static bool is_mistake(char *const *argv) {
  if (names_code(argv + 1)) return false;
  g_autofree char *program = g_find_program_in_path(argv[0]);
  if (!program) return false;
  bool has_name = names_compiler(argv);
  bool has_flags = has_compiler_flags(argv + 1);
  if (has_name && has_flags) return false;
  return (!has_name && !has_flags) || elf_has_tables(program);
}

bool mistake_report(char *const *argv) {
  bool builds = is_build_tool(argv[0]);
  if (!builds && !is_mistake(argv)) return false;
  (void)fprintf(stderr, "parlance: %s is not a compiler; to %s, use 'parlance %s %s%s'\n", argv[0],
                builds ? "instrument what it builds" : "profile it", builds ? "build" : "run",
                argv[0], argv[1] ? " ..." : "");
  return true;
}
