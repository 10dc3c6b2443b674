/* Interning the set of active sentences. */
#include "maprt/sas/sas.h"
#include "maprt/thread/thread.h"
#include "testsuite/maprt/fixture.h"

static uint32_t current(void) { return sas_current(&local.probes); }

static void the_same_calls_give_the_same_node(void **state) {
  (void)state;
  call_at(0, 1);
  call_at(1, 2);
  uint32_t node = current();
  assert_int_equal(sas_nodes[node].slot, 2);
  assert_int_equal(sas_nodes[sas_nodes[node].parent].slot, 1);
  assert_int_equal(local.probes.sentences[1], node | SAS_INTERNED);
  call_at(1, 3);
  assert_int_not_equal(current(), node);
  call_at(0, 1);
  call_at(1, 2);
  assert_int_equal(current(), node);
}

static void recursion_folds(void **state) {
  (void)state;
  call_at(0, 10);
  call_at(1, 11);
  uint32_t node = current();
  for (unsigned depth = 2; depth < 200; depth++) call_at(depth, 10 + depth % 2);
  assert_int_equal(current(), node);
}

static void a_set_that_is_handed_on_hides_the_threads_own(void **state) {
  (void)state;
  uint32_t creator = sas_child(0, 20);
  call_at(0, 21);
  sas_hand_on(&local.probes, creator);
  call_at(2, 22);
  assert_int_equal(sas_nodes[current()].parent, creator);
  local.probes.depth = 1;
  assert_int_equal(sas_nodes[current()].slot, 21);
}

static void a_full_table_charges_the_parent(void **state) {
  (void)state;
  uint32_t parent = sas_child(0, 30);
  for (uint32_t slot = 100; slot < 100 + MAX_NODES; slot++) sas_child(0, slot);
  uint64_t losses = segment->losses[LOSS_NODES];
  assert_int_equal(sas_child(parent, 31), parent);
  assert_int_equal(segment->losses[LOSS_NODES], losses + 1);
  assert_int_equal(sas_child(0, 30), parent);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_same_calls_give_the_same_node),
      cmocka_unit_test(recursion_folds),
      cmocka_unit_test(a_set_that_is_handed_on_hides_the_threads_own),
      cmocka_unit_test(a_full_table_charges_the_parent),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}
