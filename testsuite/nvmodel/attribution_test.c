/* Which sentences are active at a cost, and how time is split and conserved. */
#include "testsuite/nvmodel/fixture.h"

#define TIMES "SELECT name, seconds, stall_seconds, wait_seconds FROM arrays ORDER BY line"

/* Accesses that may well take seconds. */
#define MANY UINT64_C(100000000)

/* main { for { work(); } }   work { for { a, b } helper(); }   helper { } */
static struct {
  uint32_t main, steps, work, sweep, helper;
  uint32_t a, b, reads;
  uint32_t in_steps, in_sweep, in_helper;
} is;

static void build_program(void) {
  is.main = add_scope(SCOPE_FUNCTION, NONE, "main", 1, 9);
  is.steps = add_scope(SCOPE_LOOP, is.main, "for", 4, 6);
  is.work = add_scope(SCOPE_FUNCTION, NONE, "work", 10, 19);
  is.sweep = add_scope(SCOPE_LOOP, is.work, "for", 11, 13);
  is.helper = add_scope(SCOPE_FUNCTION, NONE, "helper", 20, 29);
  is.a = add_allocation(is.main, 2, "a");
  is.b = add_allocation(is.main, 3, "b");
  is.reads = add_site(is.sweep, 12, VERB_READS, "v");
  is.in_steps = add_node(0, add_call(is.steps, 5, "work"));
  is.in_sweep = add_node(is.in_steps, add_call(is.sweep, 12, "helper"));
  is.in_helper = add_node(is.in_sweep, add_call(is.helper, 21, "sin"));
}

static void calls_that_returned_are_dropped(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(is.in_helper, add_site(is.work, 15, VERB_READS, "v"), is.a, 1);
  add_count(is.in_helper, add_site(is.main, 8, VERB_READS, "a"), is.a, 10);
  add_count(is.in_helper, add_site(is.helper, 22, VERB_READS, "v"), is.a, 100);
  merge();
  assert_rows("SELECT n.line, sum(bytes_read) / 8 FROM metrics m JOIN active USING (sas) "
              "JOIN noun n ON n.id = noun GROUP BY n.line",
              "1 111;4 101;10 101;11 100;20 100");
}

static void a_region_outlives_the_calls_in_it(void **state G_GNUC_UNUSED) {
  build_program();
  uint32_t region = add_scope(SCOPE_CONSTRUCT, is.work, "parallel", 15, 17);
  uint32_t in_region = add_node(is.in_steps, add_call(region, 15, ""));
  uint32_t node = add_node(in_region, add_call(region, 16, "helper"));
  add_count(node, add_site(region, 17, VERB_READS, "v"), is.a, 1);
  add_count(node, add_site(is.work, 18, VERB_READS, "v"), is.a, 10);
  merge();
  assert_rows("SELECT n.line, sum(bytes_read) / 8 FROM metrics m JOIN active USING (sas) "
              "JOIN noun n ON n.id = noun GROUP BY n.line",
              "1 11;4 11;10 11;15 1");
}

static void loops_on_one_line_stay_apart(void **state G_GNUC_UNUSED) {
  uint32_t function = add_scope(SCOPE_FUNCTION, NONE, "main", 1, 9);
  for (uint64_t i = 1; i <= 2; i++) {
    struct table_scope *loop = scope_at(add_scope(SCOPE_LOOP, function, "for", 2, 2));
    add_count(0, loop->entries_slot = new_slot(), 0, i);
    add_count(0, loop->iterations_slot = new_slot(), 0, 10 * i);
  }
  merge();
  assert_rows("SELECT line, function, entries, iterations, exact, seconds FROM loops ORDER BY 3",
              "2 main 1 10 1 -;2 main 2 20 1 -");
}

static void time_is_split_by_bytes_and_conserved(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(is.in_steps, is.reads, is.a, 30 * MANY);
  add_count(is.in_steps, is.reads, is.b, 10 * MANY);
  add_sample(is.in_sweep, 0, is.b, 2);
  add_sample(is.in_helper, BIAS + 1, 0, 4);
  merge();
  assert_rows(TIMES, "(no array) 14 0 0;a 3 0 0;b 3 2 0");
  assert_rows("SELECT name, seconds, self_seconds FROM functions ORDER BY line",
              "(prog) 4 4;main 6 0;work 6 2;helper 4 0");
  assert_rows("SELECT line, seconds FROM lines WHERE seconds", "12 2;21 4");
  assert_rows("SELECT total(seconds) FROM threads", "20");
  assert_rows("SELECT substr(text, 1, 4) FROM notes WHERE kind = 'unsampled'", "70 %");
}

static void the_split_keeps_to_its_call_context(void **state G_GNUC_UNUSED) {
  build_program();
  uint32_t counted = add_node(0, add_call(is.main, 7, "work"));
  uint32_t uncounted = add_node(0, add_call(is.helper, 25, "work"));
  add_count(is.in_steps, is.reads, is.a, 10 * MANY);
  add_count(counted, is.reads, is.b, 10 * MANY);
  add_sample(is.in_sweep, 0, 0, 4);
  add_sample(add_node(uncounted, add_call(is.sweep, 12, "sin")), 0, 0, 2);
  merge();
  assert_rows(TIMES, "(no array) 14 0 0;a 5 0 0;b 1 0 0");
}

static void two_calls_of_one_function_keep_their_own_arrays(void **state G_GNUC_UNUSED) {
  build_program();
  uint32_t second = add_node(0, add_call(is.steps, 6, "work"));
  add_count(is.in_steps, is.reads, is.a, MANY);
  add_count(second, is.reads, is.b, MANY);
  add_sample(is.in_sweep, 0, 0, 6);
  add_sample(add_node(second, add_call(is.sweep, 12, "helper")), 0, 0, 2);
  merge();
  assert_rows(TIMES, "(no array) 12 0 0;a 6 0 0;b 2 0 0");
}

static void one_access_is_not_blamed_for_all_callees(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(0, add_site(is.main, 8, VERB_READS, "a"), is.a, MANY);
  add_sample(is.in_helper, 0, 0, 4);
  add_sample(add_node(0, add_call(is.main, 8, "memcpy")), BIAS + 1, 0, 1);
  merge();
  assert_rows(TIMES, "(no array) 19 0 0;a 1 0 0;b 0 0 0");
}

static void add_iterations(uint32_t node, uint32_t loop, uint64_t count) {
  add_count(node, scope_at(loop)->iterations_slot = new_slot(), 0, count);
}

static void add_helper_called(uint64_t times) {
  build_program();
  add_count(is.in_steps, is.reads, is.a, MANY);
  add_iterations(is.in_steps, is.sweep, times);
  add_sample(is.in_helper, 0, 0, 4);
  add_sample(is.in_sweep, BIAS + 1, 0, 2);
}

static void a_short_callee_counts_for_its_loop(void **state G_GNUC_UNUSED) {
  add_helper_called(MANY / 100);
  merge();
  assert_rows(TIMES, "(no array) 14 0 0;a 6 0 0;b 0 0 0");
}

static void a_long_callee_does_not(void **state G_GNUC_UNUSED) {
  add_helper_called(1000);
  merge();
  assert_rows(TIMES, "(no array) 18 0 0;a 2 0 0;b 0 0 0");
}

static void a_long_call_goes_to_what_it_stalls_on(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(is.in_steps, is.reads, is.a, 7);
  add_iterations(is.in_steps, is.sweep, 7);
  add_sample(is.in_sweep, BIAS + 1, 0, 8);
  add_sample(is.in_sweep, BIAS + 2, is.b, 2);
  merge();
  assert_rows(TIMES, "(no array) 12 0 0;a 0 0 0;b 8 2 0");
}

static void a_few_bytes_explain_no_long_loop(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(is.in_steps, is.reads, is.a, 7);
  add_iterations(is.in_steps, is.sweep, MANY);
  add_sample(is.in_sweep, 0, 0, 8);
  merge();
  assert_rows(TIMES, "(no array) 20 0 0;a 0 0 0;b 0 0 0");
}

static void short_waits_are_shared_among_the_causes_seen_in_them(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(is.in_steps, is.reads, is.a, MANY);
  add_sample(is.in_sweep, 0, 0, 1);
  struct segment_record seen = {RECORD_CAUSE, .cause_node = is.in_sweep,
                                .release_node = is.in_steps,
                                .cause = {CAUSE_NOT_RUNNING, .time = 1}};
  add_record(1, seen);
  seen.context = is.b;
  seen.cause.time = 3;
  add_record(1, seen);
  add_record(
      1, (struct segment_record){RECORD_WAIT, .cause_node = is.in_steps, .wait.time = 8 * SECOND});
  merge();
  assert_rows(TIMES, "(no array) 13 0 2;a 1 0 0;b 6 0 6");
}

static void a_wait_is_suffered_here_and_blamed_there(void **state G_GNUC_UNUSED) {
  build_program();
  uint32_t barrier = add_scope(SCOPE_CONSTRUCT, is.main, "barrier", 8, 8);
  add_count(is.in_steps, is.reads, is.a, MANY);
  add_sample(is.in_sweep, 0, 0, 10);
  add_record(1, (struct segment_record){RECORD_WAIT, .node = add_node(0, add_call(barrier, 8, "")),
                                        .cause_node = is.in_sweep, .wait.time = 6 * SECOND});
  fixture.threads[1].wait_start = 10 * SECOND;
  merge();
  assert_rows(TIMES, "(no array) 4 0 1;a 16 0 6;b 0 0 0");
  assert_rows("SELECT kind, seconds, wait_seconds FROM constructs", "barrier 6 6");
  assert_rows("SELECT seconds, wait_seconds FROM threads", "10 0;10 7");
  assert_rows("SELECT hottest_loop_line FROM arrays WHERE name = 'a'", "11");
}

static void a_call_that_never_ends_is_no_wait(void **state G_GNUC_UNUSED) {
  build_program();
  add_sample(0, 0, 0, 1);
  fixture.threads[1].wait_start = 10 * SECOND;
  fixture.threads[1].is_in_call = true;
  merge();
  assert_rows("SELECT wait_seconds FROM threads", "0;0");
  assert_rows("SELECT seconds FROM coverage WHERE what = 'sleeping'", "1");
}

static void samples_give_way_to_waits(void **state G_GNUC_UNUSED) {
  build_program();
  add_sample(0, 0, is.a, 9);
  add_sample(0, 0, is.b, 3);
  add_record(0, (struct segment_record){RECORD_WAIT, .wait.time = 2 * SECOND});
  merge();
  assert_rows(TIMES, "(no array) 12 0 2;a 6 6 0;b 2 2 0");
}

static void what_was_not_measured_is_null(void **state G_GNUC_UNUSED) {
  build_program();
  merge();
  assert_rows(TIMES, "(no array) - - 0;a - - 0;b - - 0");
  assert_rows("SELECT kind FROM " NOTES, "too-short");
  fixture.header.flags = SEGMENT_ENDED;
  add_sample(0, 0, 0, 1);
  merge();
  assert_rows(TIMES, "(no array) 20 - 0;a 0 - 0;b 0 - 0");
  assert_rows("SELECT kind FROM " NOTES, "no-stalls");
}

static void nothing_is_exact_after_a_signal(void **state G_GNUC_UNUSED) {
  build_program();
  add_count(is.in_steps, scope_at(is.sweep)->entries_slot = new_slot(), 0, 1);
  add_sample(0, 0, 0, 1);
  fixture.header.flags = SEGMENT_MEASURES_STALLS;
  fixture.facts.signal = 9;
  merge();
  assert_rows("SELECT max(exact) FROM arrays UNION ALL SELECT max(exact) FROM loops", "0;0");
  assert_rows("SELECT seconds FROM threads", "20;20");
  assert_rows("SELECT kind, text LIKE '%signal 9%' FROM " NOTES, "cut-short 1");
}

static void a_loop_whose_check_skips_entries_is_inexact(void **state G_GNUC_UNUSED) {
  build_program();
  uint32_t slot = scope_at(is.sweep)->iterations_slot = new_slot();
  add_count(is.in_steps, slot, 0, 1);
  add_count(is.in_sweep, slot, 0, 10);
  add_count(is.in_helper, slot, 0, 100);
  add_busy_check(is.sweep, false);
  merge();
  assert_rows("SELECT iterations, exact FROM loops WHERE line = 11", "111 0");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(calls_that_returned_are_dropped),
      TEST(a_region_outlives_the_calls_in_it),
      TEST(loops_on_one_line_stay_apart),
      TEST(time_is_split_by_bytes_and_conserved),
      TEST(the_split_keeps_to_its_call_context),
      TEST(two_calls_of_one_function_keep_their_own_arrays),
      TEST(one_access_is_not_blamed_for_all_callees),
      TEST(a_short_callee_counts_for_its_loop),
      TEST(a_long_callee_does_not),
      TEST(a_long_call_goes_to_what_it_stalls_on),
      TEST(a_few_bytes_explain_no_long_loop),
      TEST(short_waits_are_shared_among_the_causes_seen_in_them),
      TEST(a_wait_is_suffered_here_and_blamed_there),
      TEST(a_call_that_never_ends_is_no_wait),
      TEST(samples_give_way_to_waits),
      TEST(what_was_not_measured_is_null),
      TEST(nothing_is_exact_after_a_signal),
      TEST(a_loop_whose_check_skips_entries_is_inexact),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
