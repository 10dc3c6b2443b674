#!/usr/bin/env bash
# The benchmark driver, with a stand-in for parlance and programs that take no time.
source "$(dirname "$0")/../check.sh"

bench() { PARLANCE_BUILD_DIR=$PWD PARLANCE=$PWD/stand-in "$ROOT/benchmarks/run" "$@"; }

quick() { bench --variants again,dormant,profiled --compiler gcc "$@"; }

RATIO=' +[0-9.]+ ±[0-9.?]+'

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
  expect_match "^tiny +gcc +[0-9.]+ s +2($RATIO){3} +- +- +wider$" "$OUT"
  expect_match '^wider: a limit was reached' "$OUT"
  expect_equal 8 "$(wc -l <bench/tiny-gcc/overhead/times)"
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

test_prints_the_stated_overhead_and_each_groups_mean() {
  write_scalable_program
  cp tiny.sh other.sh
  cp tiny.sh third.sh
  expect_status 0 quick --rounds 1 --group unseen=third tiny.sh other.sh third.sh
  expect_match "^tiny +gcc +[0-9.]+ s +1($RATIO){3} +1.250 +[-+][0-9.]+ +wider$" "$OUT"
  expect_match "^  geometric mean +gcc($RATIO){3} +1.250 " "$OUT"
  expect_match '^applications \(2\)$' "$OUT"
  expect_match '^unseen \(1\)$' "$OUT"
}

test_sums_up_one_group_and_compiler_at_a_time() {
  printf '%s\n' 'a gcc g 1 9 narrow 2 2 0.06' 'a clang g 1 9 narrow 9 9 0.01' \
    'b gcc g 1 9 narrow 2 8 0.32' 'c gcc h 1 9 narrow 7 7 0.01' >rows
  awk -v part=summary -v variants=profiled -f "$ROOT/benchmarks/tables/overhead.awk" rows >table
  expect_match '^  geometric mean +gcc +4.000 ±0.100 +2.000 -200.0$' table
  expect_match '^  worst +gcc +8.000 ±0.320 +-600.0$' table
}

# The logarithms are 0 and ±0.1, whose standard error is 0.0577; t is 4.30 for three of them.
test_gives_a_geometric_mean_and_its_interval() {
  source "$ROOT/benchmarks/interval.sh"
  expect_equal '1.2000 -' "$(echo 1.2 | ratio_with_margin)"
  expect_equal '1.1000 0.0000' "$(printf '%s\n' 1.1{,,,,,,,,,,,,,,} | ratio_with_margin)"
  expect_equal '1.0000 0.2818' "$(printf '%s\n' 0.904837 1 1.105171 | ratio_with_margin)"
}

# Each variant notes its name some hundred times, in a process of a group of its own.
test_the_variants_of_a_round_take_turns() {
  source "$ROOT/benchmarks/turns.sh"
  # shellcheck disable=SC2317,SC2016 # measure_in_turns calls it, and the inner shell expands these.
  note() { setsid -w sh -c 'for i in $(seq 100); do echo "$0" >>notes; sleep 0.005; done' "$1"; }
  TURN_SECONDS=0.05 measure_in_turns . 0 note a b
  expect_equal 200 "$(wc -l <notes)"
  (($(uniq notes | wc -l) >= 4)) || fail "they ran one after the other"
  expect_match '^0 a [0-9]{5,}$' 'times'
  expect_match '^0 b [0-9]{5,}$' 'times'
}

test_a_run_that_fails_leaves_no_other_stopped() {
  source "$ROOT/benchmarks/turns.sh"
  # shellcheck disable=SC2317 # measure_in_turns calls it.
  run() {
    if [[ $1 == lasting ]]; then echo "$BASHPID" >pid && exec sleep 600; fi
    until [[ -s pid ]]; do :; done
    false
  }
  # shellcheck disable=SC2317 # The driver's, and not the test's.
  if (fail() { exit 1; } && measure_in_turns . 0 run lasting failing); then fail "it went on"; fi
  timeout 60 tail --pid "$(<pid)" -s 0.05 -f /dev/null || fail "the other run is still there"
}

# rounds_until_narrow MICROSECONDS...: that the second variant takes, round after round.
rounds_until_narrow() {
  local costs=("$@")
  source "$ROOT/benchmarks/interval.sh"
  source "$ROOT/benchmarks/timing.sh"
  # shellcheck disable=SC2317 # It stands in for the clock.
  measure_in_turns() { printf '%s\n' "$2 a 100" "$2 b ${costs[$2 % ${#costs[@]}]}" >>'times'; }
  measure_until_narrow . 30 600 : : a b
  grep -c ' a ' 'times'
}

test_stops_when_the_interval_is_narrow_or_at_the_limit() {
  expect_equal 5 "$(rounds_until_narrow 103 104)"
  expect_equal 30 "$(rounds_until_narrow 80 120 100)"
}

test_stops_at_the_limit_of_time() {
  write_program 'sleep 1.1'
  expect_status 0 bench --compiler gcc --variants dormant --seconds 1 tiny.sh
  expect_match "^tiny +gcc +[0-9.]+ s +1$RATIO +wider$" "$OUT"
}

test_says_why_perf_is_left_out() {
  write_scalable_program
  printf '#!/bin/sh\nexit 1\n' >perf
  chmod +x perf
  expect_status 0 bench --rounds 1 --compiler gcc tiny.sh # Its folder comes first on PATH.
  expect_match '^program .* profiled +stated' "$OUT"
  expect_match '^perf is left out, as it cannot record' "$OUT"
}

test_builds_once_for_all_studies_and_again_unless_told_to_reuse() {
  write_program true
  echo "build_program() { basename \"\$PWD\" >>'$PWD/built'; }" >>tiny.sh
  expect_status 0 quick --rounds 1 builds overhead tiny.sh
  expect_status 0 quick --reuse both builds tiny.sh
  expect_status 0 quick --reuse plain builds tiny.sh
  expect_status 0 quick builds tiny.sh
  expect_equal 'plain instrumented instrumented plain instrumented' "$(xargs <built)"
}

test_sets_the_times_of_builds_side_by_side() {
  write_program true
  expect_status 0 quick builds tiny.sh
  echo '4.000 1.500 0.500' >bench/tiny-gcc/plain.seconds
  echo '6.000 4.000 1.000' >bench/tiny-gcc/instrumented.seconds
  expect_status 0 quick --reuse both builds tiny.sh
  expect_match '^tiny +gcc +2.0 s +5.0 s +2.50 +1.50$' "$OUT"
}

test_lists_the_loops_that_no_copy_vectorises() {
  write_program true
  expect_status 0 quick builds tiny.sh
  printf '%s\n' './a.c:3:5: optimized: loop vectorized using 16 byte vectors' \
    'a.c:7:1: optimized: basic block part vectorized using 16 byte vectors' \
    b.c:{1,9,20}':2: remark: vectorized loop (vectorization width: 2)' >bench/tiny-gcc/plain.log
  cp bench/tiny-gcc/{plain,instrumented}.log
  printf '%s\n' 'a.c:3:80: optimized: loop vectorized' 'b.c:1:1: remark: vectorized loop' \
    'b.c:1:1: note: could not determine the original source location for ./b.c:20:900' >remarks
  mkdir -p bench/tiny-gcc/instrumented.kept/one
  echo "'sh' '-c' 'cat ../../../remarks' '/out/a.i'" >bench/tiny-gcc/instrumented.kept/one/commands
  expect_status 0 quick --reuse both vectors tiny.sh
  expect_match '^tiny +gcc +4 +2 +b.c:1 b.c:9$' "$OUT"
}

# report_of NAME BYTES EXACT...
report_of() {
  printf '{"name": "%s", "file": "a.c", "line": 1, "bytes_read": %s, "exact": %s}' "$@" | jq -s '{rows: .}'
}

test_scores_the_bytes_of_busy_arrays() {
  {
    report_of same 1000 true near 1000 true hidden 1000 true lost 1000 true small 1 true
    report_of same 1000 true near 1040 false hidden 900 true lost null null small 9 true
  } | jq -rs -f "$ROOT/benchmarks/tables/bytes.jq" >arrays
  awk -F '\t' -v part=summary -f "$ROOT/benchmarks/tables/bytes.awk" arrays >summary
  expect_match '^2 of 4 .* 10.0 % off; 1 are not counted, and 1 differ without a mark' summary
}

test_puts_perfs_samples_on_the_innermost_function_of_the_users() {
  {
    printf 'function\t/x/a.c\t%s\t%s\t%s\t%s\t%s\n' 1 20 outer 1 1000 5 6 lambda 3 3000
    printf 'place\t%s\ta.c\t%s\tother_name\n' 0x1 5 0x2 9
    printf 'stack\t%s\n' '0x9 0x1 0x2' 0x2 0x9
  } >samples
  awk -F '\t' -f "$ROOT/benchmarks/tables/shares.awk" samples >table
  expect_match '^2 samples by perf, besides 1 without a place, and 4000 by Parlance' table
  expect_match '^  lambda a.c:5 +50.0 +75.0 +\+25.0 ±69.3 +0.0$' table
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
  expect_match 'ratio [0-9.]+ ±[0-9.]+$' "$OUT"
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
  expect_refusal 'some of again' bench --variants dhat
  expect_refusal 'a name and programs' bench --group lz4
  expect_refusal 'plain, instrumented or both' bench --reuse all
  expect_refusal 'two commands' bench --pair true
  expect_refusal 'run ./dev build' bench seep
}

run_tests
