#!/usr/bin/env bash
# What the manual's prose names exists: its links, its paths, its commands and their options.
source "$(dirname "$0")/../check.sh"

pages=("$ROOT/README.md" "$ROOT"/docs/*.md)

anchors_of() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

test_links_lead_somewhere() {
  local page link target
  for page in "${pages[@]}"; do
    while read -r link; do
      target=$(dirname "$page")/${link%%#*}
      [[ $link != '#'* ]] || target=$page
      [[ -e $target ]] || fail "$page links to $link"
      [[ $link != *'#'* ]] || grep -qx -- "${link#*#}" <(anchors_of "$target") ||
        fail "$page links to $link, which is no heading"
    done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page" || (($? == 1)))
  done
}

test_paths_exist() {
  # shellcheck disable=SC2016 # Markdown's backquotes.
  grep -ohP '`\K(benchmarks|cli|examples|include|instrumenter|maprt|nvmodel|testsuite|viewer)/[\w./-]*(?=`)' \
    "${pages[@]}" | sort -u >paths
  expect_match '^maprt/' paths
  while read -r path; do [[ -e $ROOT/$path ]] || fail "the manual names $path"; done <paths
}

test_the_readme_lists_every_page() {
  for page in "$ROOT"/docs/*.md; do expect_match "docs/$(basename "$page")" "$ROOT/README.md"; done
}

test_commands_stand_only_in_blocks_that_are_run() {
  awk '/^```/ { inside = !inside; is_run = $0 == "```sh"; next }
    inside && !is_run && /^(\$ |parlance |make |mpirun )/ { print FILENAME ": " $0 }' \
    "${pages[@]}" >unrun
  expect_no_match . unrun
}

test_every_command_is_listed() {
  "$PARLANCE" --help | sed -nE '/^commands:/,/^$/ s/^  ([a-z]+) .*/\1/p' >commands
  expect_match '^report$' commands
  while read -r command; do
    expect_match "^\| \[\`parlance ${command}[ \`]" "$ROOT/docs/commands.md"
  done <commands
}

test_options_in_prose_exist() {
  local command rest option
  # shellcheck disable=SC2016 # Markdown's backquotes.
  grep -ohP '`parlance \K[a-z]+ [^`]*--[^`]*(?=`)' "${pages[@]}" | sort -u >spans
  expect_match '^report ' spans
  while read -r command rest; do
    expect_status 0 "$PARLANCE" "$command" --help
    for option in $(grep -oE -- '--[a-z][a-z-]*' <<<"$rest" || true); do
      expect_match " $option\b" "$OUT"
    done
  done <spans
}

run_tests
