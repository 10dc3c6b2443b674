/* The difference between two readings, and the scaling of a search's counts. */
#include "nvmodel/model/count_scales.h"
#include "nvmodel/segments/reading.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static struct segment_file segment_with(struct segment_thread thread, uint64_t waited) {
  struct segment_file segment = {.threads = g_array_new(FALSE, FALSE, sizeof thread),
                                 .contexts = g_array_new(FALSE, FALSE, 1),
                                 .records = g_array_new(FALSE, FALSE, sizeof(struct thread_record)),
                                 .heat_samples = g_hash_table_new(NULL, NULL)};
  struct thread_record records[] = {{{RECORD_COUNT, .count = {.slot = 1, .executions = 5}}, 0},
                                    {{RECORD_WAIT, .wait = {.waits = waited, .time = waited}}, 0}};
  g_array_append_vals(segment.records, records, G_N_ELEMENTS(records));
  g_array_append_val(segment.threads, thread);
  return segment;
}

static void clear(struct segment_file *segment) {
  g_array_unref(segment->threads);
  g_array_unref(segment->contexts);
  g_array_unref(segment->records);
  g_hash_table_unref(segment->heat_samples);
}

/* At 1000, the thread has waited for 50 in all, and is in a wait that began at 700. */
static struct segment_file window_to(struct segment_thread thread, uint64_t waited) {
  struct segment_file before = segment_with((struct segment_thread){.wait_start = 700}, 50);
  struct segment_file after = segment_with(thread, waited);
  g_autoptr(GHashTable) segments = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_insert(segments, "path", &before);
  assert_true(reading_subtract(&(struct reading){1000, segments}, "path", &after));
  clear(&before);
  return after;
}

static void a_wait_that_ended_loses_its_part_before_the_window(void **state) {
  (void)state;
  struct segment_file window = window_to((struct segment_thread){0}, 50 + 400);
  assert_int_equal(window.records->len, 1);
  assert_int_equal(g_array_index(window.records, struct thread_record, 0).record.wait.time, 100);
  clear(&window);
}

static void a_wait_that_goes_on_starts_with_the_window(void **state) {
  (void)state;
  struct segment_file window = window_to((struct segment_thread){.wait_start = 700}, 50);
  assert_int_equal(window.records->len, 0);
  assert_int_equal(g_array_index(window.threads, struct segment_thread, 0).start_time, 1000);
  assert_int_equal(g_array_index(window.threads, struct segment_thread, 0).wait_start, 1000);
  clear(&window);
}

static GHashTable *scales_of(const char *text) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, COUNT_SCALES_FILE, NULL);
  assert_true(g_file_set_contents(path, text, -1, NULL));
  GHashTable *scales = count_scales_read(folder);
  g_unlink(path);
  g_rmdir(folder);
  return scales;
}

static void counts_are_scaled_by_the_nearest_share(void **state) {
  (void)state;
  g_autoptr(GString) text = g_string_new("nonsense\n0 9 f(int, long)\n");
  count_scales_describe(text, "f(int, long)", 7, 0.25);
  count_scales_describe(text, "f(int, long)", 0, 0.5);
  g_autoptr(GHashTable) scales = scales_of(text->str);
  struct noun function = {.name = "f(int, long)"}, loop = {.line = 7}, other = {.line = 9};
  struct sas in_loop = {.scope = &loop, .function = &function};
  struct sas in_other = {.scope = &other, .function = &function};
  assert_float_equal(count_scales_find(scales, &in_loop, 1000000), 4, 0.001);
  assert_float_equal(count_scales_find(scales, &in_other, 1000000), 2, 0.001);
  assert_float_equal(count_scales_find(scales, &in_loop, 2), 3, 0.001);
  assert_float_equal(count_scales_find(scales, &in_loop, 1), 1, 0.001);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_wait_that_ended_loses_its_part_before_the_window),
      cmocka_unit_test(a_wait_that_goes_on_starts_with_the_window),
      cmocka_unit_test(counts_are_scaled_by_the_nearest_share)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
