#!/usr/bin/env bash
# A command under `parlance run` behaves as it does alone, and always leaves a profile.
# shellcheck disable=SC2016 # The profiled shells expand their own variables.
source "$(dirname "$0")/../check.sh"

expect_profile() { expect_report '.schema == 1' "$1"; }

# Unlike a shell, this tells death by a signal (negative) from an exit status.
ending_of() {
  python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' "$@" 2>"$ERR"
}

test_keeps_input_output_and_status() {
  expect_status 7 "$PARLANCE" run sh -c 'cat; echo "$1" >&2; exit 7' sh -o <<<hello
  expect_equal hello "$(cat "$OUT")"
  expect_equal -o "$(head -1 "$ERR")"
  expect_match 'wrote sh.parlance' "$ERR"
  expect_profile sh.parlance
  expect_listing sh.parlance
}

test_output_option() {
  mkdir 'a b'
  expect_status 0 "$PARLANCE" run -o 'a b/out' -- sh -c 'cd / && test -d "$PARLANCE_SEGMENTS"'
  expect_status 0 "$PARLANCE" run -o 'a b/out' echo 'two words'
  expect_output "^echo 'two words'$" "$PARLANCE" report 'a b/out'
  expect_listing 'out out.1' 'a b'
}

test_budget_reaches_the_command_and_the_profile() {
  local show=(sh -c 'echo "$PARLANCE_BUDGET ${PARLANCE_EXACT-unset}"')
  seen() { "$PARLANCE" run -o out "$@" "${show[@]}" 2>"$ERR"; }
  expect_equal '0.03 unset' "$(seen)"
  expect_equal '0.1 unset' "$(seen --budget 10)"
  expect_equal '1.0 unset' "$(PARLANCE_BUDGET=0.2 PARLANCE_EXACT=0 seen --budget=100%)"
  expect_equal '0.2 1' "$(PARLANCE_BUDGET=0.2 PARLANCE_EXACT=1 seen)"
  expect_equal '0.005 1' "$(seen --budget 0.5% --exact)"
  expect_equal '0.005|1' "$(sqlite3 out 'SELECT budget, exact FROM run')"
}

test_bad_budget_is_refused() {
  for value in 0 -3 101 much 3x 3%% nan 0x3 % 1.2.3; do
    expect_refusal 'is no budget; give a percentage' "$PARLANCE" run --budget "$value" touch ran
  done
  expect_refusal "'--exact' takes no value" "$PARLANCE" run --exact=1 touch ran
  expect_refusal 'PARLANCE_BUDGET is' env PARLANCE_BUDGET=3 "$PARLANCE" run touch ran
  expect_listing ''
}

test_output_through_a_link() {
  touch real.parlance
  ln -s real.parlance link.parlance
  expect_status 0 "$PARLANCE" run -o link.parlance true
  expect_profile real.parlance
}

test_leaks_no_descriptor() {
  expect_equal "$(ls /proc/self/fd)" "$("$PARLANCE" run ls /proc/self/fd 2>"$ERR")"
}

test_closed_descriptors_stay_closed() {
  "$PARLANCE" run sh -c '! test -e /proc/$$/fd/0' <&- >&- 2>&-
  expect_profile sh.parlance
}

test_keeps_signal_dispositions() {
  local odd=(env '--ignore-signal=INT,CHLD' --block-signal=USR1)
  local show=(grep -E '^Sig(Blk|Ign)' /proc/self/status)
  expect_equal "$("${show[@]}")" "$("$PARLANCE" run "${show[@]}" 2>"$ERR")"
  expect_equal "$("${odd[@]}" "${show[@]}")" "$("${odd[@]}" "$PARLANCE" run "${show[@]}" 2>"$ERR")"
  expect_status 5 "${odd[@]}" "$PARLANCE" run sh -c 'exit 5'
}

test_dies_by_the_same_signal() {
  ulimit -c 0
  expect_equal -11 "$(ending_of "$PARLANCE" run -o crashed sh -c 'kill -SEGV $$')"
  expect_equal -9 "$(ending_of "$PARLANCE" run -o killed sh -c 'kill -KILL $$')"
  expect_equal 139 "$(ending_of "$PARLANCE" run -o exited sh -c 'exit 139')"
  expect_profile crashed
  expect_profile killed
}

test_forwards_sigterm() {
  "$PARLANCE" run sh -c 'trap "exit 9" TERM; echo >ready; while :; do sleep 0.05; done' 2>"$ERR" &
  eventually test -s ready
  kill -TERM $!
  expect_status 9 wait $!
  expect_profile sh.parlance
  expect_listing "ready sh.parlance"
}

test_survives_ctrl_c() {
  export PROGRAM='echo >ready; exec sleep 100'
  { eventually test -s ready && printf '\3'; } |
    expect_status 130 env --default-signal=INT \
      script -qec 'exec "$PARLANCE" run sh -c "$PROGRAM"' /dev/null
  expect_profile sh.parlance
  expect_listing "ready sh.parlance"
}

test_keeps_the_users_environment() {
  LD_PRELOAD=libm.so.6 ASAN_OPTIONS=detect_leaks=0 expect_status 0 "$PARLANCE" run env
  expect_match '^LD_PRELOAD=/.*/libmaprt.so:libm.so.6$' "$OUT"
  expect_match '^ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0$' "$OUT"
}

test_installed_under_a_path_with_spaces() {
  mkdir -p 'my tools/bin' 'my tools/lib/parlance' temporary
  cp "$PARLANCE" 'my tools/bin'
  expect_refusal "cannot read the runtime.*install" 'my tools/bin/parlance' run true
  cp "$(dirname "$PARLANCE")/../lib/parlance/libmaprt.so" 'my tools/lib/parlance'
  TMPDIR=$PWD/temporary expect_status 0 'my tools/bin/parlance' run cat /proc/self/maps
  expect_match 'my tools/lib/parlance/libmaprt.so' "$OUT"
  expect_listing '' temporary
}

test_segments_are_kept_if_the_profile_cannot_be_written() {
  expect_status 1 "$PARLANCE" run -o out mkdir -p out/taken
  expect_match "kept in '.*/.parlance-segments-" "$ERR"
  compgen -G "$XDG_STATE_HOME/parlance/.parlance-segments-*/*.segment" >/dev/null || fail "the segments are gone"
}

run_tests
