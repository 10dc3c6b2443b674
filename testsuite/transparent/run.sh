#!/usr/bin/env bash
# run.sh PROGRAM: programs/PROGRAM has the same diagnostics, files, output and status when it is
# wrapped and when it is profiled, under gcc and Clang. A folder's Makefile must build ./prog.
# Wrapped, it runs its clean copies; profiled, its probed ones; and with no budget, both.
#
# Comments in the source or the Makefile say what to do:
#   flags: FLAGS         for the build
#   only: gcc            or clang-19
#   status: N            the program's own, if not 0
#   may-fall-back: WHY   it need not be instrumented
source "$(dirname "$0")/../check.sh"

name=$1 program=$HERE/programs/$1 text=$HERE/programs/$1
[[ -f $text ]] || text+=/Makefile

comments() { LC_ALL=C sed -nE "s@^(//|/\*|#) $1: *([^*]*[^* \r]).*@\2@p" "$text"; }

# build CC CXX: each may be several words.
build() {
  local command
  if [[ -d $program ]]; then
    cp -r "$program"/. . && MAKEFLAGS='' make -s CC="$1" CXX="$2"
  else
    [[ $name == *.c ]] || shift
    read -ra command <<<"$1 -O2 -fopenmp $name $(comments flags) -o prog -lm"
    cp "$program" . && "${command[@]}"
  fi
}

# observe FOLDER CC CXX: builds and runs in FOLDER, and writes what a user would see to FOLDER.*.
observe() (
  mkdir "$1"; cd "$1"
  build "$2" "$3" >"../$1.build" 2>&1 || fail "$2 cannot build $name: $(cat "../$1.build")"
  expect_status "${status:-0}" ./prog
  cp "$OUT" "../$1.out"; cp "$ERR" "../$1.err"
  find . | sort >"../$1.files"
)

expect_instrumented() {
  expect_json '.rows | length > 0 and all(.instrumented and .functions_instrumented > 0)' \
    "$PARLANCE" map prog --view units --format json
  if [[ -f $program ]] && grep -aq '\bfor (' "$program"; then
    expect_report 'any(.rows[]; .iterations > 0)' prog.parlance --view loops
  fi
}

compare() (
  mkdir "$1"; cd "$1"
  observe plain "$1" "$2"
  PATH=$(dirname "$PARLANCE"):$PATH observe wrapped "parlance $1" "parlance $2"
  for part in build out err files; do
    diff -au "plain.$part" "wrapped.$part" || fail "$name differs under $1"
  done
  cd wrapped
  expect_status "${status:-0}" "$PARLANCE" run -o prog.parlance -- ./prog
  diff -au ../plain.out "$OUT" || fail "$name differs under $1 when it is profiled"
  [[ $(comments may-fall-back) ]] || expect_instrumented
  expect_status "${status:-0}" "$PARLANCE" run --budget 0.0001 -o prog.parlance -- ./prog
  diff -au ../plain.out "$OUT" || fail "$name differs under $1 when its copies take turns"
)

status=$(comments status) only=$(comments only)
[[ $only == clang-19 ]] || compare gcc g++
[[ $only == gcc ]] || compare clang-19 clang++-19
