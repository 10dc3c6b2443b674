# shellcheck shell=bash
# Keeps a program of programs/ running, outside Parlance, while a test attaches to it.

source "$ROOT/testsuite/perf/allowed.sh"
export OMP_WAIT_POLICY=passive

may_attach() {
  local scope=/proc/sys/kernel/yama/ptrace_scope
  "$SCRATCH/may-sample" && [[ ! -f $scope || $(<$scope) == 0 || $EUID == 0 ]]
}

need_attaching() { may_attach || skip "perf events are denied, or ptrace is restricted"; }

# start COMMAND...: sets $SUBJECT.
start() {
  rm -f ready stop
  "$@" >output &
  SUBJECT=$!
  trap 'touch stop' EXIT
  eventually test -f ready
}

# finish STATUS
finish() {
  touch stop
  STATUS=0
  wait "$SUBJECT" || STATUS=$?
  expect_equal "$1" $STATUS
}
