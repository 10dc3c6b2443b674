#!/usr/bin/env bash
# --kernel: system time under the array or file that caused it.
source "$(dirname "$0")/../check.sh"
source "$HERE/allowed.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

"$PARLANCE" gcc -O2 -g "$HERE/programs/system.c" -o system
SYSTEM=$PWD/system
BY_CALL='def seconds(array; call): [.rows[] | select(.array == array and .call == call) | .seconds] | add // 0;
  seconds("fresh"; "page fault") > 0.01 and seconds("noise"; "read") > 0.01
  and seconds("kept"; "page fault") < 0.2 * seconds("fresh"; "page fault")
  and all(.rows[] | select(.array == "noise" and .call == "read"); .object == "/dev/urandom")'

test_the_kernels_stacks() {
  sees_kernel || skip "perf may not see the kernel"
  expect_output '^40$' "$PARLANCE" run --kernel "$SYSTEM"
  expect_report "$BY_CALL" --view kernel
  expect_output 'handle_mm_fault' "$PARLANCE" array fresh
  expect_output 'read /dev/urandom$' "$PARLANCE" array noise
  expect_json '([.kernel[] | select(.call == "page fault") | .seconds] | add) / .rows[0].fault_seconds
    | . > 0.7 and . < 1.3' "$PARLANCE" array fresh --format json
  "$PARLANCE" html 2>/dev/null
  expect_json '.kernel_costs.rows | any((.[0] | endswith(" awaits page fresh")) and (.[1] | contains("handle_mm_fault")))
    and (group_by(.[0]) | all(map(.[2]) | add < 1.001))' page_tables system.html
}

test_without_perf_the_time_is_by_call() {
  PARLANCE_NO_PERF=1 expect_output '^40$' "$PARLANCE" run --kernel "$SYSTEM"
  expect_match 'system time is given by call' "$ERR"
  expect_report "$BY_CALL and all(.rows[]; .function == null)" --view kernel
}

test_a_run_that_does_not_ask_has_none() {
  PARLANCE_KERNEL=1 expect_output '^40$' "$PARLANCE" run "$SYSTEM"
  expect_report '.rows == [] and (.notes | any(.kind == "no-kernel") | not)' --view kernel
}

run_tests
