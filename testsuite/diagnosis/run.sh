#!/usr/bin/env bash
# run.sh PROGRAM: the program's fault is found, and its repaired twin is not flagged (see twins.sh).
source "$(dirname "$0")/../check.sh"
source "$HERE/twins.sh"

program=$HERE/programs/$1.c
[[ -f $program ]] || program+=pp
property=$(property_of "$program")
tags=$(awk '/\/\/ @[a-z_]+$/ { printf "%s: %d,", substr($NF, 2), FNR }' "$program")
own="def at(tag): {${tags%,}}[tag]; .rows | map(select(.property == \"$property\"))"

# Leaves the twin's findings in TWIN.json. Its argument is the multiple of the work.
diagnose() {
  local twin=$1
  twin_launcher "$program" "$twin"
  expect_status 0 "$PARLANCE" run -o "$twin.parlance" "${TWIN_LAUNCHER[@]}" "./$twin" "$2"
  cp "$OUT" "$twin.out"
  expect_status 0 "$PARLANCE" diagnose "$twin.parlance" --format json
  cp "$OUT" "$twin.json"
}

check_twins() {
  local expectation
  diagnose faulty "$1"
  diagnose repaired "$1"
  cmp faulty.out repaired.out || fail "the twins print different results"
  while read -r expectation; do
    expect_json "$own | length > 0 and (.[0] | $expectation)" cat faulty.json
  done < <(echo '.advice and .evidence' && twin_comments "$program" expect)
  expect_json "$own | length == 0" cat repaired.json
}

build_twin "$program" faulty faulty "$PARLANCE" &
build_twin "$program" repaired repaired "$PARLANCE"
wait $!
# Findings rest on samples, and a short run can be unlucky. A longer one decides.
doubt=$(check_twins 1 2>&1) && exit
echo "the short run was not clear: $doubt"
check_twins 4
