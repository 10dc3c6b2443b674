/* Tests the table of flags, response files, and how a command line is taken apart. */
#include "instrumenter/wrapper/invocation/command.h"
#include "instrumenter/wrapper/invocation/response.h"
#include "instrumenter/wrapper/invocation/settings.h"
#include "instrumenter/wrapper/wrapper.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

static struct command *parse(const char *line) {
  g_auto(GStrv) words = g_strsplit(line, " ", 0);
  return command_parse(words);
}

static void assert_words(char **words, const char *wanted) {
  assert_non_null(words);
  g_autofree char *joined = g_strjoinv("|", words);
  g_strfreev(words);
  assert_string_equal(joined, wanted);
}

static void assert_routed(const char *line, unsigned route, const char *wanted) {
  struct command *command = parse(line);
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  command_add_flags(command, route, flags);
  assert_words(g_strv_builder_end(flags), wanted);
  command_free(command);
}

#define ASSERT_PARSED(line, condition)                                                             \
  do {                                                                                             \
    struct command *it = parse(line);                                                              \
    if (!(condition)) fail_msg("%s: not %s", line, #condition);                                    \
    command_free(it);                                                                              \
  } while (0)

TEST(no_entry_hides_another) {
  for (const struct flag *flag = flag_table; flag->name; flag++) {
    g_autofree char *word = g_strconcat(flag->name, flag->shape == SHAPE_PREFIX ? "?" : "", NULL);
    char *words[] = {"-Xclang", word, "-Xclang", "value", NULL};
    struct flag_match match = flag_find(flag->shape == SHAPE_XCLANG ? words : words + 1);
    if (match.flag != flag) fail_msg("%s is taken for %s", flag->name, match.flag->name);
  }
}

TEST(each_step_gets_its_flags) {
  const char *line = "-O2 -D A -Ib -Wall -MMD -MF x.d -g -lm -Wl,-z,now -fshort-enums -fnew a.c";
  assert_routed(line, TO_PREPROCESS, "-O2|-D|A|-Ib|-fshort-enums|-fnew");
  assert_routed(line, TO_PARSE, "-fshort-enums");
  assert_routed(line, TO_COMPILE, "-O2|-g|-fshort-enums|-fnew");
  assert_routed(line, TO_LINK, "-O2|-g|-lm|-Wl,-z,now|-fshort-enums|-fnew");
}

TEST(values_are_neither_flags_nor_sources) {
  assert_routed("-Xlinker -E -MT b.c -include c.c --param x=1 a.c", TO_LINK,
                "-Xlinker|-E|--param|x=1");
  ASSERT_PARSED("-Xlinker -E a.c", it->makes_code);
  ASSERT_PARSED("-MT b.c", !argument_is_unit(command_argument(it, 1)));
  ASSERT_PARSED("a.c -o", !it->makes_code);
}

TEST(dependency_flags_leave_a_preprocessor_list) {
  assert_routed("-Wp,-MMD,a.d,-DX=1,-MT,a.o,-P -Wp,-MD,b.d", TO_PREPROCESS, "-Wp,-DX=1");
}

TEST(cmake_precompiled_headers_are_read_as_text) {
  const char *line = "-Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h -Xclang -x1";
  assert_routed(line, TO_PREPROCESS, "-Xclang|-include|-Xclang|a.h|-Xclang|-x1");
  assert_routed(line, TO_COMPILE, "-Xclang|-x1");
}

TEST(some_commands_make_no_code) {
  const char *lines[] = {"-E a.c",        "-S a.c", "-MM a.c",           "-fsyntax-only a.c",
                         "--version a.c", "-c a.h", "-x c++-header a.c", "@/nonexistent a.c"};
  for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) ASSERT_PARSED(lines[i], !it->makes_code);
  ASSERT_PARSED("-MMD -c a.c", it->makes_code && !it->links && !it->refusal);
}

TEST(the_last_flag_wins) {
  ASSERT_PARSED("-g -g0", !it->has_debug_info);
  ASSERT_PARSED("-g0 -gdwarf-4", it->has_debug_info);
  ASSERT_PARSED("-gz -gsplit-dwarf", !it->has_debug_info && it->has_side_files);
  ASSERT_PARSED("-flto=auto -fno-lto", !it->uses_lto);
  ASSERT_PARSED("-oa --output=b", g_str_equal(it->output, "b"));
}

TEST(x_sets_the_language_until_none) {
  ASSERT_PARSED("-xc a.txt", command_argument(it, 1)->kind == ARGUMENT_SOURCE);
  ASSERT_PARSED("-xassembler a.c", command_argument(it, 1)->kind == ARGUMENT_OTHER_SOURCE);
  ASSERT_PARSED("-xc -xnone a.o", command_argument(it, 2)->kind == ARGUMENT_LINKER_INPUT);
  ASSERT_PARSED("-xc -", it->reads_stdin);
}

TEST(x_may_name_a_processor) {
  assert_routed("-xHost -xCORE-AVX2 -xc++ a.c", TO_COMPILE, "-xHost|-xCORE-AVX2");
  ASSERT_PARSED("-xavx a.c", command_argument(it, 1)->kind == ARGUMENT_SOURCE);
}

TEST(long_spellings_are_the_short_ones) {
  assert_routed("--short-enums --no-rtti --warn-all a.c", TO_PARSE, "-fshort-enums|-fno-rtti");
  ASSERT_PARSED("--lto --debug=2 --lang c a.txt",
                it->uses_lto && it->has_debug_info && argument_is_unit(command_argument(it, 4)));
  ASSERT_PARSED("--machine-32 a.c", it->refusal);
}

TEST(openmp_given_to_the_preprocessor_reaches_the_compiler) {
  assert_routed("-Xpreprocessor -fopenmp -Wp,-DA,-fopenmp-simd a.c", TO_COMPILE,
                "-fopenmp|-fopenmp-simd");
}

TEST(a_refusal_names_its_flag) {
  ASSERT_PARSED("-m32 a.c", g_str_has_prefix(it->refusal, "-m32: "));
  ASSERT_PARSED("-foffload=nvptx-none a.c", it->refusal);
  ASSERT_PARSED("-foffload=disable a.c", !it->refusal);
  ASSERT_PARSED("-xc /dev/fd/63", it->refusal);
}

static char **expand(const char *text) {
  g_autofree char *path = NULL;
  close(g_file_open_tmp(NULL, &path, NULL));
  g_autofree char *word = g_strconcat("@", path, NULL);
  assert_true(g_file_set_contents(path, text ? text : word, -1, NULL));
  char **words = response_expand((char *[]){word, NULL});
  unlink(path);
  return words;
}

TEST(response_files_are_unquoted) {
  assert_words(expand(" a\r\n'b c'\t\"d \\\"e\\\"\" f\\ g '' -D'x y'z"),
               "a|b c|d \"e\"|f g||-Dx yz");
  assert_words(expand(""), "");
  assert_words(expand(" \r\n"), "");
  assert_words(expand("a \r\n\n"), "a");
}

TEST(a_response_file_that_includes_itself_is_left_to_the_compiler) { assert_null(expand(NULL)); }

TEST(written_response_files_read_back) {
  g_autofree char *text = response_text((char *[]){"a b", "\"'\\", "", "c\nd", NULL});
  assert_words(expand(text), "a b|\"'\\||c\nd");
}

TEST(globs_keep_their_scopes) {
  assert_words(settings_split_globs("a*:Grid::fill, ns::*::get:,b"), "a*|Grid::fill|ns::*::get|b");
  assert_words(settings_split_globs(NULL), "");
}

TEST(compilers_are_known_by_name) {
  const char *yes[] = {"gcc",   "clang++-19", "/usr/bin/cc", "x86_64-linux-gnu-g++-12",
                       "mpicc", "ccache",     "gfortran"};
  const char *no[] = {"run", "./solver", "gcc-ar", "clang-format-19", "c++filt"};
  for (size_t i = 0; i < G_N_ELEMENTS(yes); i++) assert_true(wrapper_is_compiler(yes[i]));
  for (size_t i = 0; i < G_N_ELEMENTS(no); i++) assert_false(wrapper_is_compiler(no[i]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_entry_hides_another),
      cmocka_unit_test(each_step_gets_its_flags),
      cmocka_unit_test(values_are_neither_flags_nor_sources),
      cmocka_unit_test(dependency_flags_leave_a_preprocessor_list),
      cmocka_unit_test(cmake_precompiled_headers_are_read_as_text),
      cmocka_unit_test(some_commands_make_no_code),
      cmocka_unit_test(the_last_flag_wins),
      cmocka_unit_test(x_sets_the_language_until_none),
      cmocka_unit_test(x_may_name_a_processor),
      cmocka_unit_test(long_spellings_are_the_short_ones),
      cmocka_unit_test(openmp_given_to_the_preprocessor_reaches_the_compiler),
      cmocka_unit_test(a_refusal_names_its_flag),
      cmocka_unit_test(response_files_are_unquoted),
      cmocka_unit_test(a_response_file_that_includes_itself_is_left_to_the_compiler),
      cmocka_unit_test(written_response_files_read_back),
      cmocka_unit_test(globs_keep_their_scopes),
      cmocka_unit_test(compilers_are_known_by_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
