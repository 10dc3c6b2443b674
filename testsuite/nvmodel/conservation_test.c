/* For random programs and records, each metric has one total by array, by function and by thread,
 * and it is the total that went in. */
#include "testsuite/nvmodel/fixture.h"

#include <string.h>

enum { SEEDS = 12, SCOPE_COUNT = 12, NODE_COUNT = 30, CONTEXT_COUNT = 6, RECORDS = 300 };

static struct {
  GRand *random;
  uint32_t sites[SCOPE_COUNT];
  double bytes_read, bytes_written, page_faults, transferred[TRANSFER_RECEIVE + 1];
} run;

static uint32_t below(uint32_t limit) { return g_rand_int_range(run.random, 0, limit); }

/* Site i reads if i is even, and else writes. */
static void build_program(void) {
  for (uint32_t i = 0; i < SCOPE_COUNT; i++) {
    char name[] = {(char)('f' + i), '\0'};
    bool is_function = !i || !below(3);
    add_scope(is_function ? SCOPE_FUNCTION : SCOPE_LOOP + below(2), is_function ? NONE : below(i),
              name, 10 * i + 1, 10 * i + 9);
    run.sites[i] = add_site(i, 10 * i + 2, i % 2 ? VERB_WRITES : VERB_READS, "v");
  }
  add_name((struct segment_name){.kind = NAME_FILE, .text = "data"});
  add_name((struct segment_name){.kind = NAME_PHASE, .slot = FIRST_SLOT + 1000, .text = "phase"});
  add_node(0, 1000);
  for (uint32_t i = 1; i < NODE_COUNT; i++) {
    uint32_t scope = below(SCOPE_COUNT);
    add_node(below(i + 1), add_call(scope, 10 * scope + 3, "callee"));
  }
  for (uint32_t i = 0; i < CONTEXT_COUNT; i++) add_allocation(0, 2 + i, "array");
}

static void make_count(struct segment_record *record) {
  uint32_t site = below(SCOPE_COUNT);
  record->count.slot = FIRST_SLOT + run.sites[site];
  if (record->context)
    *(site % 2 ? &run.bytes_written : &run.bytes_read) += 8.0 * record->count.executions;
}

/* A large `longest` makes more time than a thread has. */
static void add_random_record(uint32_t longest) {
  static const uint8_t kinds[] = {RECORD_COUNT, RECORD_SAMPLE,   RECORD_WAIT,
                                  RECORD_FAULT, RECORD_OVERHEAD, RECORD_TRANSFER};
  struct segment_record record = {.kind = kinds[below(G_N_ELEMENTS(kinds))]};
  record.node = below(NODE_COUNT + 1);
  record.cause_node = below(NODE_COUNT + 1);
  record.context = below(2) ? below(CONTEXT_COUNT + 1) : 0;
  record.object = below(2);
  record.any.events = 1 + below(9);
  record.any.amount = below(longest);
  uint64_t last_word = below(longest);
  if (record.kind == RECORD_COUNT) make_count(&record);
  if (record.kind == RECORD_SAMPLE) {
    record.sample_kind = below(SAMPLE_IN_ALLOCATOR + 1);
    record.sample.span = last_word;
  }
  if (record.kind == RECORD_WAIT) record.wait_kind = below(WAIT_SLEEP + 1);
  if (record.kind == RECORD_FAULT) run.page_faults += record.fault.faults;
  if (record.kind == RECORD_TRANSFER) {
    record.transfer_kind = below(TRANSFER_RECEIVE + 1);
    record.transfer.time = last_word;
    run.transferred[record.transfer_kind] += record.transfer.bytes;
  }
  add_record(below(2), record);
}

static double total_of(const char *metric, const char *rows) {
  g_autofree char *sql =
      g_strdup_printf("SELECT printf('%%.17g', total(%s)) FROM %s", metric, rows);
  g_autofree char *total = query(sql);
  return g_ascii_strtod(total, NULL);
}

static void expect_total(const char *metric, const char *rows, double expected) {
  double total = total_of(metric, rows);
  if (ABS(total - expected) > 1e-9 * (1 + expected))
    fail_msg("%s of %s is %.17g, not %.17g", metric, rows, total, expected);
}

/* Costs outside all functions have no row in `functions`. */
static void expect_conserved(const char *metric, double expected) {
  expect_total(metric, "arrays", expected);
  expect_total(metric, "metrics WHERE thread IN (SELECT id FROM thread)", expected);
  expect_total(
      metric,
      "metrics m JOIN sas s ON s.id = m.sas JOIN active a ON a.sas = s.id AND a.noun = s.function",
      expected - total_of(metric, "metrics m LEFT JOIN sas s ON s.id = m.sas "
                                  "WHERE s.function IS NULL"));
}

static void check_totals(void) {
  static const char *const times[] = {"stall_seconds",     "wait_seconds", "fault_seconds",
                                      "allocator_seconds", "io_seconds",   "message_seconds"};
  const double *moved = run.transferred;
  expect_conserved("seconds", 20);
  expect_conserved("bytes_read", run.bytes_read);
  expect_conserved("bytes_written", run.bytes_written);
  expect_conserved("page_faults", run.page_faults);
  expect_conserved("io_bytes", moved[TRANSFER_READ] + moved[TRANSFER_WRITE]);
  expect_conserved("sent_bytes", moved[TRANSFER_SEND]);
  expect_conserved("received_bytes", moved[TRANSFER_RECEIVE]);
  for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
    expect_conserved(times[i], total_of(times[i], "metrics"));
  expect_total("seconds", "threads", 20);
  expect_total("seconds", "coverage", 20);
  expect_total("seconds", "merged_arrays", 20);
  expect_total("self_seconds", "functions",
               total_of("seconds", "metrics JOIN sas s ON s.id = sas WHERE s.function"));
  expect_total("seconds", "waits", total_of("wait_seconds", "threads"));
  expect_total("stall_seconds", "arrays", total_of("stall_seconds", "threads"));
  expect_total("io_bytes", "files", moved[TRANSFER_READ] + moved[TRANSFER_WRITE]);
  expect_total("bytes", "messages", moved[TRANSFER_SEND] + moved[TRANSFER_RECEIVE]);
}

static void every_metric_has_one_total(void **state) {
  for (uint32_t seed = 1; seed <= SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    memset(&run, 0, sizeof run);
    run.random = random;
    print_message("seed %u\n", seed);
    fixture_start(state);
    build_program();
    for (int i = 0; i < RECORDS; i++) add_random_record(SECOND >> (seed % 6));
    merge();
    check_totals();
    fixture_end(state);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_metric_has_one_total)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
