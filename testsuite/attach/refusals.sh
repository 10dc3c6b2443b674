#!/usr/bin/env bash
# What `parlance attach` refuses, each with its cause.
source "$(dirname "$0")/../check.sh"
source "$HERE/subject.sh"

gcc -O1 -g "$HERE/programs/holders.c" -o holders
HOLDERS=$PWD/holders

test_bad_arguments() {
  expect_refusal "'solver' is no PID" "$PARLANCE" attach solver
  expect_refusal 'there is no process 2147483647' "$PARLANCE" attach 2147483647
  expect_refusal "'soon' is no time" "$PARLANCE" attach $$ --for soon
  expect_refusal "'0' is no time" "$PARLANCE" attach $$ --for 0
  expect_listing ''
}

test_another_users_process() {
  local other=1
  if ((EUID == 0)); then
    need setpriv
    setpriv --reuid=nobody true || skip "root cannot become another user here"
    setpriv --reuid=nobody sleep 60 &
    other=$!
    trap 'kill $!' EXIT
    eventually grep -q sleep /proc/$other/comm
  fi
  [[ ! -O /proc/$other ]] || skip "process 1 is ours"
  expect_refusal "process $other is not yours" "$PARLANCE" attach $other --for 0.1
}

test_perf_is_denied() {
  gcc -DPERF "$ROOT/testsuite/faults/programs/deny.c" -o deny-perf
  ./deny-perf true || skip "the kernel does not let a process filter its system calls"
  start "$HOLDERS"
  expect_refusal 'seccomp|perf_event_paranoid is|ptrace_scope is' ./deny-perf "$PARLANCE" attach $SUBJECT --for 0.1
  finish 7
  expect_listing 'deny-perf output ready stop'
}

test_a_program_under_parlance_run() {
  need_attaching
  start "$PARLANCE" run "$HOLDERS" 2>summary
  local child
  read -r child _ <"/proc/$SUBJECT/task/$SUBJECT/children" || true
  expect_refusal "runs under 'parlance run' already" "$PARLANCE" attach "$child" --for 0.1
  finish 7
}

run_tests
