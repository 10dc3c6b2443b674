/* Sampled addresses find their lines, loops and inlined callers in real compilers' DWARF. */
#include "testsuite/nvmodel/fixture.h"

#include "nvmodel/binary/elf/symbols.h"

#define FUNCTIONS "SELECT name, seconds, self_seconds FROM functions ORDER BY name"
#define LINES "SELECT line, seconds FROM lines"

/* Returns its output, for the caller to free. */
static char *run(const char *command) {
  char *argv[] = {"sh", "-c", (char *)command, NULL}, *output = NULL;
  int status = -1;
  g_spawn_sync(fixture.folder, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status,
               NULL);
  if (status) fail_msg("failed: %s", command);
  return output;
}

static void add_tables(void) {
  add_scope(SCOPE_LOOP, add_scope(SCOPE_FUNCTION, NONE, "inlined", 10, 13), "for", 11, 12);
  uint32_t function = add_scope(SCOPE_FUNCTION, NONE, "main", 14, 22);
  add_scope(SCOPE_LOOP, function, "for", 15, 16);
  add_scope(SCOPE_CONSTRUCT, function, "parallel", 17, 20);
  new_slot();
  g_autoptr(GByteArray) tables = table_bytes();
  g_autofree char *path = g_build_filename(fixture.folder, "tables", NULL);
  write_file(path, tables);
  g_free(run("objcopy --add-section " TABLE_SECTION "=tables prog"));
}

/* One second in the inlined loop, and two in the parallel region. */
static void sample(const char *compiler, bool has_tables) {
  g_autofree char *source = g_shell_quote(SAMPLED_SOURCE);
  g_autofree char *command =
      g_strdup_printf("cp %s prog.c && %s -fopenmp prog.c -o prog && ./prog", source, compiler);
  g_autofree char *output = run(command);
  char *next = output;
  for (uint64_t seconds = 1; seconds <= 2; seconds++)
    add_sample(0, BIAS + g_ascii_strtoull(next, &next, 10), 0, seconds);
  if (has_tables) add_tables();
  merge();
}

static void finds_the_inline_chain(void **state) {
  sample(*state, true);
  assert_rows(FUNCTIONS, "inlined 1 1;main 3 2");
  assert_rows(LINES, "12 1;19 2");
  assert_rows("SELECT line, seconds FROM loops ORDER BY line", "11 1;15 1");
  assert_rows("SELECT line, seconds FROM constructs", "17 2");
}

/* With several alike, gcc keeps the calls' file in their abbreviation. It is not the unit's own. */
static void finds_calls_in_an_included_file(void **state) {
  g_autofree char *command = g_strdup_printf(
      "{ echo '#include \"prog.c\"'; for i in 1 2 3 4 5 6; do echo '#line 30 \"prog.c\"'; "
      "echo \"void more$i(void) { for (int i = 0; i < once; i++) inlined(); }\"; done; } >outer.c "
      "&& %s -fopenmp outer.c -o prog && :",
      (const char *)*state);
  finds_the_inline_chain(&(void *){command});
}

static void a_skeleton_gives_lines(void **state) {
  g_autofree char *command =
      g_strconcat("lose() { \"$@\" && rm *.dwo; } && lose ", (const char *)*state, NULL);
  sample(command, true);
  assert_rows("SELECT kind FROM note WHERE text LIKE '%prog.dwo is missing%'", "no-lines");
  assert_rows("SELECT seconds FROM constructs", "2");
  assert_rows("SELECT seconds FROM functions WHERE name = 'main'", "3");
}

static void symbols_give_functions(void **state) {
  sample(*state, true);
  assert_rows(FUNCTIONS, "main 3 3");
  assert_rows("SELECT file, line FROM functions", "prog.c 14");
  assert_rows("SELECT kind FROM " NOTES, "source-changed;no-lines");
}

static void uninstrumented_code_has_functions_and_lines(void **state) {
  sample(*state, false);
  assert_rows(FUNCTIONS, "inlined 1 1;main 3 2");
  assert_rows(LINES, "12 1;19 2");
}

static void symbols_get_their_source_names(void **state G_GNUC_UNUSED) {
  const char *names[][2] = {{"solve._omp_fn.3", "solve"},
                            {"solve.omp_outlined", "solve"},
                            {"_ZN4Grid4fillEd.isra.0", "Grid::fill"},
                            {"_ZNSt6vectorIdSaIdEE2atEm", "std::vector::at"},
                            {"_ZN4GridlsEi", "Grid::operator<<"}};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *name = symbol_source_name(names[i][0]);
    assert_string_equal(name, names[i][1]);
  }
}

#define WITH(test, compiler) {#test ": " compiler, test, fixture_start, fixture_end, compiler}
#define WITH_BOTH(test, flags) WITH(test, "gcc " flags), WITH(test, "clang-19 " flags)

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_BOTH(finds_the_inline_chain, "-O2 -g1"),
      WITH_BOTH(finds_the_inline_chain, "-O0 -g -no-pie"),
      WITH_BOTH(finds_the_inline_chain, "-O3 -gdwarf-4 -ffunction-sections -Wl,--gc-sections"),
      WITH_BOTH(finds_the_inline_chain, "-O2 -gdwarf-5 -ffunction-sections -gz"),
      WITH(finds_the_inline_chain, "gcc -O2 -g -flto"),
      WITH(finds_the_inline_chain, "gcc -O2 -g -flto -gz"),
      WITH_BOTH(finds_the_inline_chain, "-O2 -g -gsplit-dwarf"),
      WITH_BOTH(finds_the_inline_chain, "-O2 -gdwarf-3 -Wl,--compress-debug-sections=zlib-gnu"),
      WITH_BOTH(finds_the_inline_chain, "-O2 -gdwarf-4 -gsplit-dwarf -ffunction-sections"),
      WITH_BOTH(finds_the_inline_chain, "-O2 -g -Wl,--compress-debug-sections=zstd"),
      WITH_BOTH(a_skeleton_gives_lines, "-O2 -g -gsplit-dwarf"),
      WITH(finds_calls_in_an_included_file, "gcc -O2 -gdwarf-5"),
      WITH_BOTH(symbols_give_functions, "-O2"),
      WITH_BOTH(uninstrumented_code_has_functions_and_lines, "-O2 -g"),
      cmocka_unit_test(symbols_get_their_source_names),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
