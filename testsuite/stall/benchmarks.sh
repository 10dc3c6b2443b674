#!/usr/bin/env bash
# The benchmark driver, with a stand-in for parlance and programs that take no time.
source "$(dirname "$0")/../check.sh"

bench() { PARLANCE_BUILD_DIR=$PWD PARLANCE=$PWD/stand-in "$ROOT/benchmarks/run" "$@"; }

quick() { bench --quick --compiler gcc "$@"; }

# write_program SHELL_COMMAND: the stand-in sets $PROFILED under `run`.
write_program() {
  # shellcheck disable=SC2016 # The stand-in expands these.
  printf '#!/bin/sh\nshift 4; PROFILED=yes exec "$@"\n' >stand-in
  chmod +x stand-in
  printf 'fetch_source() { :; }; build_program() { :; }; set_command() { COMMAND=(sh -c %q); }\n' \
    "$1" >tiny.sh
}

test_prints_a_row_of_ratios() {
  write_program 'echo same'
  expect_status 0 quick --rounds 2 tiny.sh
  expect_match '^tiny +gcc +[0-9.]+ s( +[0-9.]+){3} +- +[0-9.]+( +-){2}$' "$OUT"
  expect_equal 10 "$(wc -l <bench/tiny-gcc/times)"
}

# The stand-in's profile says that profiling cost a quarter, and grows with the command's argument.
write_scalable_program() {
  cat >stand-in <<'END'
#!/bin/sh
[ "$1" = run ] || exit 0
rm -f "$3"
sqlite3 "$3" "CREATE TABLE run AS SELECT 0.25 AS overhead_share, 2 AS threads, 1 AS processes,
  zeroblob($6 * 1000) AS padding"
shift 4
exec "$@"
END
  chmod +x stand-in
  cat >tiny.sh <<'END'
fetch_source() { :; }
build_program() { cp /bin/true tiny; }
set_command() { COMMAND=(./tiny "$(percent_of 200 "$1")"); }
END
}

test_prints_the_profiles_estimate_and_the_geometric_mean() {
  write_scalable_program
  cp tiny.sh other.sh
  expect_status 0 quick --rounds 1 tiny.sh other.sh
  expect_match '^tiny +gcc +[0-9.]+ s( +[0-9.]+){3} +1.25 +[0-9.]+ +- +-$' "$OUT"
  expect_match '^geometric mean +gcc( +[0-9.]+){3} +1.25 +[0-9.]+ +- +-$' "$OUT"
}

test_takes_the_geometric_mean_of_one_compilers_rows() {
  source "$ROOT/benchmarks/overhead.sh"
  printf '%s\n' 'a gcc 1 s 1 1 2 1 1 1 -' 'a clang 1 s 9 9 9 9 9 9 9' \
    'b gcc 1 s 1 4 8 1 9 1 50' >table
  expect_equal 'geometric mean gcc 1.00 2.00 4.00 1.00 3.00 1.00 -' "$(geometric_means table gcc | xargs)"
}

test_runs_other_tools_and_says_why_one_is_left_out() {
  write_scalable_program
  printf '#!/bin/sh\nexit 1\n' >perf
  printf '#!/bin/sh\necho "$*" >%q\n' "$PWD/asked" >valgrind
  chmod +x perf valgrind
  expect_status 0 bench --rounds 1 --compiler gcc tiny.sh # Its folder comes first on PATH.
  expect_match '^tiny .* 1.25 +[0-9.]+ +- +[0-9.]+$' "$OUT"
  expect_match '^perf is left out, as it cannot record' "$OUT"
  expect_match 'tool=dhat .* 4$' asked
}

test_skips_a_program_that_lacks_a_tool() {
  write_program true
  echo 'NEEDS=(absent-tool)' >>tiny.sh
  expect_status 0 quick tiny.sh
  expect_match '^tiny is skipped, as absent-tool is not installed' "$OUT"
}

test_prints_a_footprint() {
  write_scalable_program
  expect_status 0 quick --rounds 1 footprint tiny.sh
  expect_match '^tiny +-?[0-9]+ ms +-?[0-9.]+ MiB +18\.[0-9] MiB +20[0-9] KiB +9\.[0-9]+ +[0-9.]+ +[0-9]+ ms$' "$OUT"
}

test_refuses_outputs_that_differ() {
  write_program 'printenv PROFILED; true'
  expect_status 1 quick --rounds 1 tiny.sh
  expect_match 'profiled.0.out differs' "$ERR"
}

test_refuses_a_run_that_fails() {
  write_program 'exit 3'
  expect_status 1 quick --rounds 1 tiny.sh
  expect_match 'exited with status 3' "$ERR"
  expect_no_match '^tiny' "$OUT"
}

test_times_a_pair() {
  expect_status 0 bench --rounds 2 --pair 'echo a >>order' 'echo b >>order'
  expect_match 'ratio [0-9.]+$' "$OUT"
  expect_equal 'a a b a b a' "$(xargs <order)"
}

test_takes_the_median_of_ratios_within_rounds() {
  source "$ROOT/benchmarks/timing.sh"
  printf '%s\n' '0 a 10' '0 b 20' '1 b 300' '1 a 100' '2 a 1' '2 b 50' >'times'
  expect_equal 3.00 "$(median_ratio . b a)"
}

test_scores_accuracy_with_ties_only_within_noise() {
  source "$ROOT/benchmarks/accuracy.sh"
  printf '%s\n' 'clear a .9 .01' 'clear b .1 .01' 'close a .32 .02' 'close b .3 .02' \
    'missed a .4 .01' 'missed b .3 .01' 'unseen a .5 .01' >'true'
  printf '%s\n' 'clear none 6 0' 'clear a 3 2' 'clear b 1 0' 'close b 1 1' 'missed b 1 1' >profiled
  score_accuracy . >score
  expect_equal 'right tie WRONG WRONG' "$(awk '{ print $2 }' score | xargs)"
  expect_match '^clear +right +a +90 +30 +20 +b +10 +10 +0$' score
  sum_up_accuracy score >summary
  expect_match 'first in 2 of 4 kernels \(50 %\), 1 of them ties' summary
}

test_refuses_bad_arguments() {
  expect_refusal 'whole number' bench --rounds 0
  expect_refusal "no program 'absent'" bench absent
  expect_refusal 'two commands' bench --pair true
  expect_refusal 'run ./dev build' bench seep
}

run_tests
