/* Missing and damaged tables, segments and profiles are explained, and never crash. */
#include "nvmodel/merge/binary_map.h"
#include "testsuite/nvmodel/fixture.h"

#include <string.h>
#include <unistd.h>

enum { MUTATIONS = 100, SEED = 2 };

static void build_program(void) {
  uint32_t function = add_scope(SCOPE_FUNCTION, NONE, "main", 1, 9);
  uint32_t loop = add_scope(SCOPE_LOOP, function, "for", 3, 5);
  uint32_t context = add_allocation(function, 2, "a");
  uint32_t node = add_node(0, add_call(loop, 4, "sin"));
  add_array("grid", STORAGE_GLOBAL, 0, 1);
  add_count(node, add_site(loop, 4, VERB_READS, "a"), context, 5);
  add_sample(node, 0, context, 1);
}

static void assert_refused(sqlite3 *(*open)(const char *, char **), const char *path,
                           const char *why) {
  g_autofree char *error = NULL;
  assert_null(open(path, &error));
  if (!strstr(error, why) || !strstr(error, path)) fail_msg("unexpected error: %s", error);
}

static void only_whole_profiles_open(void **state G_GNUC_UNUSED) {
  assert_refused(profile_open, fixture.profile, "No such file");
  assert_refused(profile_open, fixture.folder, "Is a directory");
  merge();
  assert_refused(profile_open, fixture.program, "not a profile");
  sqlite3 *db;
  sqlite3_open(fixture.profile, &db);
  assert_int_equal(sqlite3_exec(db, "PRAGMA user_version = 9999", NULL, NULL, NULL), SQLITE_OK);
  assert_refused(profile_open, fixture.profile, "newer");
  assert_int_equal(sqlite3_exec(db, "PRAGMA application_id = 0", NULL, NULL, NULL), SQLITE_OK);
  assert_refused(profile_open, fixture.profile, "not a profile");
  sqlite3_close(db);
  merge();
  assert_int_equal(truncate(fixture.profile, 8192), 0);
  assert_refused(profile_open, fixture.profile, "truncated");
}

static void an_unwritable_profile_is_an_error(void **state G_GNUC_UNUSED) {
  g_autofree char *nowhere = g_build_filename(fixture.folder, "absent", "out", NULL);
  const char *paths[] = {nowhere, fixture.folder};
  for (int i = 0; i < 2; i++) {
    g_autofree char *error = NULL;
    assert_false(merge_segments(fixture.folder, &fixture.facts, paths[i], &error));
    assert_true(g_str_has_prefix(error, "cannot write"));
  }
}

static void an_empty_run_says_why(void **state G_GNUC_UNUSED) {
  merge_folder();
  assert_rows("SELECT kind FROM " NOTES, "no-process");
  assert_rows("SELECT * FROM arrays", "");
  add_sample(0, 0, 0, 5);
  merge();
  assert_rows("SELECT kind FROM " NOTES, "not-instrumented");
}

static void a_launcher_is_left_out(void **state G_GNUC_UNUSED) {
  g_autoptr(GByteArray) shell = segment_bytes();
  g_autofree char *path = g_build_filename(fixture.folder, "shell" SEGMENT_SUFFIX, NULL);
  write_file(path, shell);
  build_program();
  merge();
  assert_rows("SELECT processes, kind FROM run, " NOTES, "1 process-left-out");
}

static void a_lost_binary_and_losses_are_noted(void **state G_GNUC_UNUSED) {
  build_program();
  fixture.header.losses[LOSS_RECORDS] = 3;
  merge();
  assert_rows("SELECT kind, exact FROM " NOTES ", arrays WHERE name = 'a'", "losses 0");
  unlink(fixture.program);
  merge_folder();
  assert_rows("SELECT kind FROM " NOTES, "binary-changed;losses");
  assert_rows("SELECT name, seconds FROM arrays WHERE stall_seconds",
              "(allocated in other code) 1");
}

static void a_truncated_segment_keeps_its_start(void **state G_GNUC_UNUSED) {
  build_program();
  merge();
  g_autoptr(GByteArray) segment = segment_bytes();
  assert_int_equal(truncate(fixture.segment, segment->len - 1), 0);
  merge_folder();
  assert_rows("SELECT kind FROM " NOTES, "damaged;too-short");
  assert_rows("SELECT bytes_read, exact FROM arrays WHERE name = 'a'", "40 0");
}

static void the_map_shows_units_and_reasons(void **state G_GNUC_UNUSED) {
  build_program();
  scope_at(add_scope(SCOPE_FUNCTION, NONE, "odd", 10, 19))->reason = text("does not parse");
  merge();
  char *error = NULL;
  sqlite3 *db = binary_map_open(fixture.program, &error);
  assert_non_null(db);
  g_autofree char *units = select_rows(db, "SELECT * FROM units");
  g_autofree char *mappings = select_rows(db, "SELECT verb, noun FROM mappings ORDER BY verb");
  sqlite3_close(db);
  assert_string_equal(units, "prog.c 1 odd: does not parse 2 1");
  assert_string_equal(mappings, "calls malloc;calls sin;keeps a;reads a");
  assert_rows("SELECT kind FROM " NOTES, "function-left-alone");
}

static void the_map_tells_absent_tables_from_broken_ones(void **state G_GNUC_UNUSED) {
  g_autoptr(GByteArray) nothing = g_byte_array_new();
  write_program(nothing);
  assert_refused(binary_map_open, fixture.program, "not instrumented");
  add_scope(SCOPE_LOOP, 0, "its own parent", 1, 1);
  g_autoptr(GByteArray) tables = table_bytes();
  write_program(tables);
  assert_refused(binary_map_open, fixture.program, "damaged");
  write_file(fixture.program, tables);
  assert_refused(binary_map_open, fixture.program, "not an executable");
}

/* Small numbers are likelier than random ones to pass as indices. */
static void damage(GByteArray *bytes, unsigned from, GRand *random) {
  uint32_t word = g_rand_boolean(random) ? g_rand_int(random) : g_rand_int(random) % 8;
  memcpy(bytes->data + g_rand_int_range(random, from / 4, bytes->len / 4) * 4, &word, sizeof word);
}

static void any_damage_gives_a_profile_that_adds_up(void **state G_GNUC_UNUSED) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  build_program();
  for (int i = 0; i < MUTATIONS; i++) {
    g_autoptr(GByteArray) tables = table_bytes();
    g_autoptr(GByteArray) segment = segment_bytes();
    g_autofree char *error = NULL;
    for (int j = 0; j < 2; j++)
      damage(i % 2 ? tables : segment, i % 4 ? 0 : sizeof(struct segment_module), random);
    write_program(tables);
    write_file(fixture.segment, segment);
    merge_folder();
    assert_rows("SELECT abs(total(seconds) - (SELECT thread_seconds FROM run)) <= "
                "1e-6 * total(seconds) FROM metrics",
                "1");
    sqlite3 *map = binary_map_open(fixture.program, &error);
    assert_true(!map != !error);
    sqlite3_close(map);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(only_whole_profiles_open),
      TEST(an_unwritable_profile_is_an_error),
      TEST(an_empty_run_says_why),
      TEST(a_launcher_is_left_out),
      TEST(a_lost_binary_and_losses_are_noted),
      TEST(a_truncated_segment_keeps_its_start),
      TEST(the_map_shows_units_and_reasons),
      TEST(the_map_tells_absent_tables_from_broken_ones),
      TEST(any_damage_gives_a_profile_that_adds_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
