/* Which memory is one array, what it is called, how large it is, and when it is exact. */
#include "testsuite/nvmodel/fixture.h"

#define NAMED " FROM arrays WHERE file IS NOT NULL ORDER BY line, name"

static uint32_t add_function(const char *name, uint32_t line) {
  return add_scope(SCOPE_FUNCTION, NONE, name, line, line + 9);
}

static void names_follow_flows_outwards(void **state G_GNUC_UNUSED) {
  uint32_t in_checked = add_call(add_function("checked", 10), 11, "malloc");
  add_flow(RESULT, RESULT, "p", "");
  uint32_t in_init = add_call(add_function("init", 20), 21, "checked");
  add_flow(RESULT, ARGUMENT, "m.data", ".data");
  uint32_t caller = add_function("main", 30);
  uint32_t keeps = add_call(caller, 31, "init");
  add_flow(RESULT, NONE, "status", "");
  add_flow(ARGUMENT, NONE, "lhs", "");
  uint32_t has_no_flow = add_call(caller, 32, "init");
  add_heap(add_node(add_node(add_node(0, keeps), in_init), in_checked), 64);
  add_heap(add_node(add_node(add_node(0, has_no_flow), in_init), in_checked), 32);
  merge();
  assert_rows("SELECT name, file, line, size_bytes" NAMED,
              "lhs.data prog.c 21 64;m.data prog.c 21 32");
}

static void memory_without_a_flow_is_named_by_use(void **state G_GNUC_UNUSED) {
  uint32_t function = add_function("main", 1);
  uint32_t used = add_heap(add_node(0, add_call(function, 2, "malloc")), 8);
  uint32_t stalled = add_heap(add_node(0, add_call(function, 3, "plan")), 8);
  add_heap(add_node(0, add_call(function, 4, "printf")), 8);
  add_count(0, add_site(function, 5, VERB_READS, "rare"), used, 1);
  add_count(0, add_site(function, 6, VERB_READS, "busy"), used, 2);
  add_sample(0, 0, stalled, 1);
  merge();
  assert_rows("SELECT name, line" NAMED, "busy 2;(allocated in plan) 3");
}

static void different_arrays_never_share_a_name(void **state G_GNUC_UNUSED) {
  uint32_t first = add_function("first", 10), second = add_function("second", 20);
  add_allocation(first, 11, "tmp");
  add_allocation(second, 21, "tmp");
  add_allocation(second, 22, "tmp");
  add_allocation(second, 23, "alone");
  merge();
  assert_rows("SELECT name" NAMED, "first::tmp;21::tmp;22::tmp;alone");
}

static void members_and_reallocations_are_one_array(void **state G_GNUC_UNUSED) {
  uint32_t function = add_function("main", 1);
  add_allocation(function, 2, "mesh.height");
  add_allocation(function, 3, "mesh.height");
  add_allocation(function, 4, "list");
  uint32_t grow = add_call(function, 5, "realloc");
  add_flow(RESULT, NONE, "list", "");
  add_heap(add_node(0, grow), 8);
  merge();
  assert_rows("SELECT name, line" NAMED, "mesh.height 2;list 4");
}

static void size_is_the_peak_summed_over_processes(void **state G_GNUC_UNUSED) {
  uint32_t call = add_call(add_function("main", 1), 2, "malloc");
  add_flow(RESULT, NONE, "a", "");
  uint64_t lives[][3] = {{1, 5, 100}, {4, 6, 20}, {6, 9, 110}};
  for (int i = 0; i < 3; i++)
    add_context((struct segment_context){.origin = add_node(0, call),
                                         .first_time = lives[i][0],
                                         .last_time = lives[i][1],
                                         .peak_bytes = lives[i][2]});
  merge();
  assert_rows("SELECT size_bytes" NAMED, "120");
  fixture.header.rank = 1;
  fixture.segment[strlen(fixture.folder) + 1] = '2';
  merge();
  assert_rows("SELECT size_bytes" NAMED, "240");
  assert_rows("SELECT rank, thread FROM threads", "0 0;0 1;1 0;1 1");
}

static void a_global_is_one_array_at_its_definition(void **state G_GNUC_UNUSED) {
  uint32_t function = add_function("main", 10);
  uint32_t declared = add_array("grid", STORAGE_GLOBAL, ARRAY_DEFINED_ELSEWHERE, 1);
  uint32_t defined = add_array("grid", STORAGE_GLOBAL, 0, 2);
  add_array("unused", STORAGE_STATIC, 0, 3);
  array_at(declared)->size = 0;
  add_count(0, add_site(function, 11, VERB_READS, "grid"), 0, 1);
  last_site()->array = declared;
  uint32_t context = add_context((struct segment_context){
      .kind = CONTEXT_STATIC, .origin = FIRST_SLOT + array_at(defined)->slot});
  add_count(0, add_site(function, 12, VERB_READS | VERB_WRITES, "p"), context, 2);
  add_count(0, add_site(function, 13, VERB_READS, "no_array"), 0, 4);
  merge();
  assert_rows("SELECT name, line, size_bytes, bytes_read, bytes_written, exact" NAMED,
              "grid 2 80 24 16 1");
  assert_rows("SELECT text FROM sources", SOURCE_TEXT);
}

static void hand_over(uint32_t function, uint32_t context, const char *callee) {
  add_count(0, add_site(function, 9, VERB_HANDS_OVER, "p"), context, 1);
  last_site()->field = text(callee);
  add_link(LINK_CALLS, callee, callee);
}

static void unseen_accesses_make_an_array_inexact(void **state G_GNUC_UNUSED) {
  uint32_t function = add_function("main", 1);
  hand_over(function, add_allocation(function, 2, "ours"), "main");
  hand_over(function, add_allocation(function, 3, "sorted"), "qsort");
  uint32_t sampled = add_allocation(function, 4, "sampled");
  uint32_t busy = add_scope(SCOPE_LOOP, function, "for", 8, 9);
  add_count(0, add_site(busy, 9, VERB_READS, "p"), sampled, 1);
  uint32_t shorts = add_allocation(function, 5, "shorts");
  add_count(0, add_site(function, 9, VERB_READS, "p"), shorts, 1);
  last_site()->element_type = text("short");
  add_site(function, 9, VERB_UNCOUNTED, "q");
  last_site()->element_type = text("short");
  add_count(0, add_site(function, 9, VERB_READS, "partly"), 0, 1);
  last_site()->array = add_array("partly", STORAGE_STACK, ARRAY_PARTLY_COUNTED, 6);
  add_busy_check(busy, false);
  merge();
  assert_rows("SELECT name, exact" NAMED, "ours 1;sorted 0;sampled 0;shorts 0;partly 0");
}

static void only_a_constructor_moves_a_members_line(void **state G_GNUC_UNUSED) {
  uint32_t assigns = add_call(add_function("Grid::allocate", 10), 11, "malloc");
  add_flow(RESULT, OBJECT, "cells", ".cells");
  uint32_t caller = add_function("main", 30);
  const char *calls[][2] = {{"Grid::Grid", "built"}, {"Grid::step", "grid"}, {"Grid::fit", "grid"}};
  for (int i = 0; i < 3; i++) {
    uint32_t call = add_call(caller, 31 + i, calls[i][0]);
    add_flow(OBJECT, NONE, calls[i][1], "");
    add_heap(add_node(add_node(0, call), assigns), 64);
  }
  merge();
  assert_rows("SELECT name, line" NAMED, "grid.cells 11;built.cells 31");
}

static void allocate_records(uint32_t line, const char *name, const char *type, uint64_t count) {
  uint32_t function = add_function("main", 1), call = add_call(function, line, "malloc");
  add_flow(RESULT, NONE, name, "");
  uint32_t context = add_context((struct segment_context){.origin = add_node(0, call),
                                                          .allocations = count,
                                                          .allocated_bytes = 16 * count,
                                                          .peak_bytes = 16 * count});
  add_count(0, add_site(function, 9, VERB_READS, "p"), context, count);
  last_site()->element_type = text(type);
  last_site()->element_size = 16;
  if (g_str_has_prefix(type, "struct")) last_site()->field = text("next");
}

static void masses_of_records_go_under_their_type(void **state G_GNUC_UNUSED) {
  allocate_records(2, "left", "struct node", 600);
  allocate_records(3, "right", "struct node", 600);
  allocate_records(4, "rows[]", "long double", 2000);
  allocate_records(5, "few", "struct edge", 5);
  allocate_records(6, "lone", "struct options", 1);
  merge();
  assert_rows("SELECT name, allocations, bytes_read" NAMED,
              "struct node 1200 9600;rows[] 2000 16000;few 5 40");
}

static void a_private_stack_array_counts_for_each_thread(void **state G_GNUC_UNUSED) {
  uint32_t function = add_function("main", 1);
  uint32_t region = add_scope(SCOPE_CONSTRUCT, function, "parallel", 3, 8);
  for (int is_private = 0; is_private < 2; is_private++) {
    uint32_t array = add_array(is_private ? "own" : "shared", STORAGE_STACK, 0, 2 + 2 * is_private);
    array_at(array)->scope = is_private ? region : function;
    uint32_t slot = add_site(region, 5, VERB_READS, "v");
    last_site()->array = array;
    for (uint32_t thread = 0; thread < 2; thread++)
      add_record(thread, (struct segment_record){RECORD_COUNT,
                                                 .count = {FIRST_SLOT + slot, .executions = 1}});
  }
  merge();
  assert_rows("SELECT name, size_bytes" NAMED, "shared 80;own 160");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(names_follow_flows_outwards),
      TEST(memory_without_a_flow_is_named_by_use),
      TEST(different_arrays_never_share_a_name),
      TEST(members_and_reallocations_are_one_array),
      TEST(size_is_the_peak_summed_over_processes),
      TEST(a_global_is_one_array_at_its_definition),
      TEST(only_a_constructor_moves_a_members_line),
      TEST(masses_of_records_go_under_their_type),
      TEST(a_private_stack_array_counts_for_each_thread),
      TEST(unseen_accesses_make_an_array_inexact),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
