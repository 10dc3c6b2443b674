#!/usr/bin/env bash
# run.sh PROGRAM: the program's fault is found, and its repaired version is not flagged (see versions.sh).
source "$(dirname "$0")/../check.sh"
source "$HERE/versions.sh"

program=$HERE/programs/$1.c
[[ -f $program ]] || program+=pp
property=$(property_of "$program")
tags=$(awk '/\/\/ @[a-z_]+$/ { printf "%s: %d,", substr($NF, 2), FNR }' "$program")
own="def at(tag): {${tags%,}}[tag]; .rows | map(select(.property == \"$property\"))"

# Leaves the version's findings in VERSION.json. Its argument is the multiple of the work.
diagnose() {
  local version=$1
  version_launcher "$program" "$version"
  expect_status 0 "$PARLANCE" run -o "$version.parlance" "${VERSION_LAUNCHER[@]}" "./$version" "$2"
  cp "$OUT" "$version.out"
  expect_status 0 "$PARLANCE" diagnose "$version.parlance" --format json
  cp "$OUT" "$version.json"
}

check_versions() {
  local expectation
  diagnose faulty "$1"
  diagnose repaired "$1"
  cmp faulty.out repaired.out || fail "the versions print different results"
  while read -r expectation; do
    expect_json "$own | length > 0 and (.[0] | $expectation)" cat faulty.json
  done < <(echo '.advice and .evidence' && comments_of "$program" expect)
  expect_json "$own | length == 0" cat repaired.json
}

build_version "$program" faulty faulty "$PARLANCE" &
build_version "$program" repaired repaired "$PARLANCE"
wait $!
# Findings rest on samples, and a short run can be unlucky. A longer one decides.
doubt=$(check_versions 1 2>&1) && exit
echo "the short run was not clear: $doubt"
check_versions 4
