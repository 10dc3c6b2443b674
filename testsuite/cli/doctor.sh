#!/usr/bin/env bash
# The doctor on machines that lack things. Each has a PATH with only what the test puts there.
source "$(dirname "$0")/../check.sh"

provide() {
  mkdir -p path tmp
  local tool
  for tool; do ln -s "$(command -v "$tool")" path/; done
}

# impostor NAME SCRIPT
impostor() { printf '#!/bin/sh\n%s\n' "$2" >"path/$1" && chmod +x "path/$1"; }

doctor() { PATH=$PWD/path TMPDIR=$PWD/${TEMPORARY:-tmp} "$PARLANCE" doctor "$@"; }

# expect_check NAME STATUS [REGEX]
expect_check() {
  # shellcheck disable=SC2016 # These are jq's variables.
  json_holds 'any(.rows[]; .name == $name and .status == $status and (tostring | test($text))
    and all(.cost, .remedy; (. == null) == ($status == "ok")))' "$OUT" \
    --arg name "$1" --arg status "$2" --arg text "${3:-}" || fail "$1 is not $2: $(cat "$OUT")"
}

test_only_gcc() {
  provide gcc as ld
  ln -s gcc path/cc
  PARLANCE_EXCLUDE_FILES='*' expect_json 'all(.rows[]; .name != "cc")' doctor --format json
  for name in 'temporary folder' instrumenter runtime gcc 'gcc OpenMP'; do expect_check "$name" ok; done
  expect_check MPI missing libopenmpi-dev
  expect_check Graphviz missing 'only DOT.*graphviz'
  expect_listing '' tmp
}

test_nothing_on_the_path() {
  provide
  TEMPORARY=absent PARLANCE_NO_PERF=1 expect_status 0 doctor
  expect_match '^missing +compiler ' "$OUT"
  expect_match '^ +fix: +install gcc or clang' "$OUT"
  expect_match '^fails +temporary folder .*absent' "$OUT"
  expect_match '^missing +perf events' "$OUT"
  expect_status 0 doctor --format csv
  expect_equal name,status,detail,cost,remedy "$(head -1 "$OUT")"
  expect_match '^runtime,ok,.*,,$' "$OUT"
}

test_tools_that_are_there_but_do_not_work() {
  provide as ld
  impostor gcc "case \"\$*\" in *-fopenmp*) echo no libgomp >&2; exit 1;; esac; exec $(command -v gcc) \"\$@\""
  impostor mpicc 'echo no mpi.h >&2; exit 1'
  impostor dot 'exit 1'
  expect_status 0 doctor --format json
  expect_check gcc ok
  expect_check 'gcc OpenMP' fails 'no libgomp'
  expect_check MPI fails 'no mpi.h'
  expect_check Graphviz fails
  impostor gcc 'echo broken >&2; exit 1'
  expect_status 1 doctor --format json
  expect_check gcc fails broken
}

test_a_damaged_installation() {
  provide
  mkdir -p bin lib/parlance
  cp "$PARLANCE" bin/parlance
  PARLANCE=$PWD/bin/parlance
  unset PARLANCE_PASS
  expect_status 1 doctor --format json
  expect_check instrumenter missing 'install Parlance again'
  expect_check runtime missing libmaprt.so
  echo rubbish | tee lib/parlance/libmaprt.so >lib/parlance/parlance-pass
  expect_status 1 doctor --format json
  expect_check instrumenter fails
  expect_check runtime fails
}

# The compiler sends the signal, so that it comes in the middle of the trials.
test_an_interruption_leaves_no_folder() {
  provide
  impostor gcc "kill -INT \"\$($(command -v cat) '$PWD/pid')\"; exit 1"
  # shellcheck disable=SC2016 # The inner shell expands its own variables.
  expect_status 130 env --default-signal=INT PATH="$PWD/path" TMPDIR="$PWD/tmp" \
    /bin/sh -c 'echo $$ >pid; exec "$0" doctor' "$PARLANCE"
  eventually rmdir tmp 2>/dev/null
}

test_mpich() {
  provide mpicc.mpich mpiexec.mpich hydra_pmi_proxy gcc as ld sed grep expr
  expect_status 0 doctor --format json
  expect_check MPICH ok
}

run_tests
