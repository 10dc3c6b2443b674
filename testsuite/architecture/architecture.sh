#!/usr/bin/env bash
# The sources keep to docs/architecture.md. Each rule is also broken in a small tree, and must notice.
source "$(dirname "$0")/../check.sh"

# Below the current folder: all but the tests, their like, and what is built or installed.
sources() {
  local folder
  for folder in */; do
    [[ $folder =~ ^(benchmarks|docs|examples|testsuite|node_modules|build.*)/ ]] && continue
    [[ -e $folder/CMakeCache.txt ]] ||
      find "$folder" -regextype egrep -regex '.*\.(c|h|cpp|hpp|S|js)' -type f
  done | sort
}

# Prints a line for each, in the tree at the current folder.
violations() {
  local files file
  mapfile -t files < <(sources)
  awk -f "$HERE/dependencies.awk" docs/architecture.md "${files[@]}"
  awk 'FNR == 1 && !/^\/[*\/]/ { print FILENAME ": opens with no comment" }' "${files[@]}"
  for file in "${files[@]}"; do
    [[ -s $file ]] || echo "$file: is empty"
    [[ ! $file =~ (^|[/_])(utils?|helpers?|misc|common)[/._] ]] || echo "$file: is named for no job"
  done
}

test_the_product() {
  cd "$ROOT"
  (($(sources | wc -l) > 300)) || fail "the sources were not found"
  expect_equal "" "$(violations)"
}

# write FILE [LINE...]
write() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' '// Its job.' "${@:2}" >"$1"
}

make_sound_tree() {
  rm -rf ./*
  # shellcheck disable=SC2016 # The backquotes are Markdown.
  write docs/architecture.md '| `include/` | formats | nothing |' '| `maprt/` | runtime | libc |' \
    '| `nvmodel/` | model | GLib |' '| `viewer/` | views | nvmodel |'
  write include/format/table.h
  write maprt/sas.c '#include "format/table.h"'
  write nvmodel/nouns.c '#include <glib.h>'
  write viewer/rows.c '#include "nvmodel/nouns.h"' '#include <glib.h>'
  write viewer/page/main.js 'import { view } from "parlance/flame.js";'
  write viewer/page/views/flame.js
}

# expect_noticed REGEX COMMAND...: which spoils a sound tree.
expect_noticed() {
  make_sound_tree
  expect_equal "" "$(violations)"
  "${@:2}"
  violations >"$OUT"
  expect_match "$1" "$OUT"
}

test_a_dependency_that_the_table_lacks() {
  expect_noticed 'b.c:2: nvmodel may not use viewer' write nvmodel/b.c '#include "viewer/rows.h"'
  expect_noticed 'viewer may not use maprt' write viewer/b.c '#  include <maprt/sas.h>'
  expect_noticed 'maprt may not use GLib' write maprt/b.c '#include <glib.h>'
  expect_noticed 'from the root' write maprt/b.c '#include "../viewer/rows.h"'
  expect_noticed 'may not use testsuite' write maprt/b.c '#include "testsuite/b.h"'
  expect_noticed 'no row' write extras/b.c
}

test_a_table_that_is_not_true() {
  expect_noticed 'viewer does not use nvmodel' write viewer/rows.c
  expect_noticed 'maprt has no sources' rm -r maprt
  expect_noticed 'viewer may not use nvmodel' sed -i 's/| nvmodel |/| GLib |/' docs/architecture.md
}

declare_a_cycle() {
  sed -i 's/| GLib |/| GLib, viewer |/' docs/architecture.md
  write nvmodel/b.c '#include "viewer/rows.h"'
}

test_a_cycle() { expect_noticed 'nvmodel may not use viewer' declare_a_cycle; }

test_the_modules_of_the_page() {
  expect_noticed 'may use a view' write viewer/page/dom.js 'import { a } from "parlance/flame.js";'
  expect_noticed 'no module d3' write viewer/page/dom.js 'import {' '  a,' '} from "d3";'
}

test_a_file_that_does_not_say_its_job() {
  expect_noticed 'sas.c: opens with no comment' sed -i 1d maprt/sas.c
  expect_noticed 'is empty' touch maprt/b.c
  expect_noticed 'named for no job' write maprt/utils.c
  expect_noticed 'named for no job' write viewer/utils/b.c
}

run_tests
