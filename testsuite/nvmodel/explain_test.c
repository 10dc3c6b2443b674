/* The views that explain an array: fields, patterns, causes, parts, history and policies. */
#include "testsuite/nvmodel/fixture.h"

static struct looping_main is;

static void build_program(void) { is = add_looping_main(); }

static struct table_site *read_with(uint32_t context, const char *name, uint32_t pattern,
                                    int64_t stride, uint64_t count) {
  add_count(0, add_site(is.loop, 5, VERB_READS, name), context, count);
  last_site()->pattern = pattern;
  last_site()->stride = stride;
  last_site()->element_size = 8;
  return last_site();
}

static void read_field(const char *field, uint32_t offset) {
  struct table_site *site = read_with(is.a, "a", PATTERN_SEQUENTIAL, 32, 10);
  site->field = text(field);
  site->field_offset = offset;
  site->field_size = 8;
  site->element_size = 32;
}

static void sample(uint8_t kind, uint32_t context, uint64_t seconds, uint64_t offset) {
  add_record(0,
             (struct segment_record){
                 RECORD_SAMPLE, .sample_kind = kind, .node = is.in_loop, .context = context,
                 .sample = {.samples = 100 * seconds, .time = seconds * SECOND, .offset = offset}});
}

static void a_stalls_offset_gives_its_field(void **state G_GNUC_UNUSED) {
  build_program();
  read_field("x", 0);
  read_field("mass", 16);
  sample(SAMPLE_ORDINARY, is.a, 3, 5 * 32 + 16);
  sample(SAMPLE_ORDINARY, is.a, 2, 8);
  merge();
  assert_rows("SELECT array, name, bytes_read, stall_seconds FROM fields ORDER BY name",
              "a mass 80 4;a x 80 1");
  assert_rows("SELECT line, fields FROM loop_fields", "4 mass, x");
}

static void measured_strides_decide_the_pattern(void **state G_GNUC_UNUSED) {
  build_program();
  for (int i = 0; i < 2; i++) {
    uint32_t slot = new_slot();
    read_with(i ? is.b : is.a, "v", PATTERN_STRIDED, 0, 10)->stride_slot = slot;
    add_count(0, slot, 0, i ? 80 : 4000);
  }
  sample(SAMPLE_ORDINARY, is.a, 1, 0);
  sample(SAMPLE_ORDINARY, is.b, 1, 0);
  merge();
  assert_rows("SELECT array, pattern, stride, line_use FROM array_loops ORDER BY 1",
              "a strided 400 0.125;b sequential 8 1");
  assert_rows("SELECT cause FROM arrays WHERE line ORDER BY name", "strided;streaming");
}

static void one_field_of_a_wide_struct_is_strided(void **state G_GNUC_UNUSED) {
  build_program();
  read_with(is.a, "a", PATTERN_SEQUENTIAL, 64, 10)->element_size = 64;
  read_with(is.b, "b", PATTERN_SEQUENTIAL, 32, 10)->element_size = 32;
  merge();
  assert_rows("SELECT array, pattern, line_use FROM array_loops ORDER BY 1",
              "a strided 0.125;b sequential 0.25");
}

static void the_profilers_time_does_not_acquit_arrays(void **state G_GNUC_UNUSED) {
  build_program();
  read_with(is.a, "a", PATTERN_IRREGULAR, 0, 10);
  sample(SAMPLE_ORDINARY, is.a, 1, 0);
  for (uint32_t thread = 0; thread < 2; thread++)
    add_record(thread, (struct segment_record){RECORD_OVERHEAD, .overhead.time = 9 * SECOND});
  merge();
  assert_rows("SELECT count(*) FROM notes WHERE kind = 'no-array-to-blame'", "0");
}

static void neighbours_fill_a_line_together(void **state G_GNUC_UNUSED) {
  build_program();
  struct table_site even = *read_with(is.a, "a", PATTERN_STRIDED, 16, 10);
  add_site(is.loop, 5, VERB_READS, "a");
  *last_site() = even;
  read_with(is.b, "b", PATTERN_STRIDED, 16, 10);
  merge();
  assert_rows("SELECT array, pattern, line_use FROM array_loops ORDER BY 1",
              "a sequential 1;b strided 0.5");
}

static void faults_are_time_and_no_stall(void **state G_GNUC_UNUSED) {
  build_program();
  sample(SAMPLE_IN_FAULT, is.a, 3, 0);
  sample(SAMPLE_IN_ALLOCATOR, is.a, 1, 0);
  add_record(1, (struct segment_record){RECORD_FAULT, .context = is.a, .fault.faults = 7});
  merge();
  assert_rows(
      "SELECT seconds, stall_seconds, fault_seconds, allocator_seconds, page_faults, cause, "
      "seconds_error FROM arrays WHERE name = 'a'",
      "4 0 3 1 7 faults 0.2");
  assert_rows("SELECT level, verb, seconds FROM array_levels WHERE array = 'a' ORDER BY 1, 2",
              "machine awaits page 3;machine faults 0;runtime allocates 1;source is worked on 4");
}

static void policies_and_names_conserve_time(void **state G_GNUC_UNUSED) {
  build_program();
  read_with(is.a, "a", PATTERN_SEQUENTIAL, 8, 10000);
  read_with(is.a, "rank", PATTERN_SEQUENTIAL, 8, 20000);
  read_with(is.b, "b", PATTERN_SEQUENTIAL, 8, 10000);
  sample(SAMPLE_UNNAMED_MEMORY, 0, 4, 0);
  sample(SAMPLE_ORDINARY, is.b, 1, 0);
  merge();
  assert_rows("SELECT name, seconds FROM merged_arrays ORDER BY 1",
              "(no array) 15;a 0;b 1;{a, b} 4");
  assert_rows("SELECT array, name, function, bytes_read, seconds FROM array_names ORDER BY 1, 2",
              "a a main 80000 1;a rank main 160000 2;b b main 80000 2");
  assert_rows("SELECT what, share FROM coverage ORDER BY 1",
              "named arrays 0.25;off the processor 0.75");
  assert_rows("SELECT named_stall_share FROM run", "0.2");
}

static void history_comes_to_one_scale(void **state G_GNUC_UNUSED) {
  build_program();
  uint64_t bins[][2] = {{0, 0}, {0, 1}, {1, 40}};
  for (int i = 0; i < 3; i++)
    add_record(0, (struct segment_record){RECORD_HISTORY, .bin_scale = bins[i][0], .context = is.a,
                                          .history = {.bin = bins[i][1], .time = SECOND}});
  for (uint64_t bin = 1023; bin <= 1024; bin++)
    add_record(1, (struct segment_record){RECORD_HEAT, .heat_use = HEAT_FIRST_TOUCH,
                                          .context = is.b, .heat = {bin, .weight = 3}});
  merge();
  assert_rows("SELECT array, bin, bins, bin_seconds, seconds FROM array_history ORDER BY bin",
              "a 0 41 0.016 2;a 40 41 0.016 1");
  assert_rows("SELECT array, thread, part, first_touches FROM array_parts", "b 1 1023 3");
}

static void only_the_costliest_arrays_have_fine_heat_maps(void **state G_GNUC_UNUSED) {
  build_program();
  for (int i = 0; i < 20; i++) {
    g_autofree char *name = g_strdup_printf("v%02d", i);
    uint32_t context = add_allocation(is.main, 2, name);
    read_with(context, name, PATTERN_SEQUENTIAL, 8, 100 - i);
    for (uint64_t bin = 0; bin < SEGMENT_HEAT_BINS; bin++)
      add_record(0, (struct segment_record){RECORD_HEAT, .heat_use = HEAT_READ, .context = context,
                                            .heat = {bin, .samples = 2}});
  }
  merge();
  assert_rows("SELECT parts, min(array), max(array), count(*), max(part), sum(reads) "
              "FROM array_parts GROUP BY parts",
              "64 v12 v19 512 63 16384;1024 v00 v11 12288 1023 24576");
}

/* With so many rows, all totals are tables, and are taken from sums over the threads. */
static void totals_of_many_costs_are_whole(void **state G_GNUC_UNUSED) {
  build_program();
  for (uint32_t line = 10; line < 10 + 26000; line++) {
    uint32_t slot = FIRST_SLOT + add_site(is.loop, line, VERB_READS, "a");
    for (uint32_t thread = 0; thread < 2; thread++)
      add_record(thread, (struct segment_record){RECORD_COUNT, .context = is.a,
                                                 .count = {slot, .executions = 1}});
  }
  add_sample(is.in_loop, 0, 0, 3);
  merge();
  assert_rows("SELECT type FROM sqlite_schema WHERE name = 'line_total'", "table");
  assert_rows("SELECT count(*), min(bytes_read), max(bytes_read) FROM lines WHERE bytes_read",
              "26000 16 16");
  assert_rows("SELECT bytes_read, seconds FROM arrays WHERE name = 'a'", "416000 3");
  assert_rows("SELECT name, seconds FROM functions", "main 3");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_stalls_offset_gives_its_field),
      TEST(measured_strides_decide_the_pattern),
      TEST(one_field_of_a_wide_struct_is_strided),
      TEST(the_profilers_time_does_not_acquit_arrays),
      TEST(neighbours_fill_a_line_together),
      TEST(faults_are_time_and_no_stall),
      TEST(policies_and_names_conserve_time),
      TEST(history_comes_to_one_scale),
      TEST(only_the_costliest_arrays_have_fine_heat_maps),
      TEST(totals_of_many_costs_are_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
