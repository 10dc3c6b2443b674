#!/usr/bin/env bash
# The sources keep to docs/architecture.md and docs/folders.md. Each rule is also broken in a small
# tree, and must notice.
source "$(dirname "$0")/../check.sh"

MOST_FILES=25
# Assembly, registers, instructions, relocations and glibc's versions for one processor.
PROCESSOR='__x86_64__|__aarch64__|__builtin_ia32|intrin\.h|\bREG_[RE][A-Z0-9]+\b|\bgregs\b|rdtsc|Zydis|ZYDIS'
PROCESSOR+='|R_X86_64|EM_X86_64|GLIBC_2\.[0-9]|%+([re]([a-d]x|[sd]i|[sbi]p)|r(8|9|1[0-5])\b|[fg]s:|[xyz]mm[0-9])'

# Below the current folder: all but the tests, their like, and what is built or installed.
sources() {
  local folder
  for folder in */; do
    [[ $folder =~ ^(benchmarks|cmake|docs|examples|testsuite|node_modules|build.*)/ ]] && continue
    [[ -e $folder/CMakeCache.txt ]] || find "$folder" -type f ! -name CMakeLists.txt ! -name '.*'
  done | sort
}

# Prints a line for each, in the tree at the current folder.
violations() {
  local files file code=()
  sources >"$SCRATCH/sources"
  mapfile -t files <"$SCRATCH/sources"
  awk -f "$HERE/dependencies.awk" docs/{architecture,folders}.md "${files[@]}"
  dirname "${files[@]}" | sort | uniq -c |
    awk -v most=$MOST_FILES '$1 > most { print $2 ": has " $1 " files" }'
  for file in "${files[@]}"; do
    [[ ! $file =~ \.(c|h|cpp|hpp|S|js)$ ]] || code+=("$file")
    [[ -s $file ]] || echo "$file: is empty"
    [[ ! $file =~ (^|[/_])(utils?|helpers?|misc|common)[/._] ]] || echo "$file: is named for no job"
  done
  awk 'FNR == 1 && !/^\/[*\/]/ { print FILENAME ": opens with no comment" }' "${code[@]}"
  { grep -lE "$PROCESSOR" "${files[@]}" || (($? == 1)); } | sed '\|/arch/|d; s|$|: belongs under arch/|'
}

test_the_product() {
  cd "$ROOT"
  violations >"$OUT"
  (($(wc -l <"$SCRATCH/sources") > 300)) || fail "the sources were not found"
  expect_no_match . "$OUT"
}

# write FILE [LINE...]
write() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' '// Its job.' "${@:2}" >"$1"
}

# shellcheck disable=SC2016 # The backquotes are Markdown.
make_sound_tree() {
  rm -rf ./*
  write docs/architecture.md '| `include/` | formats | nothing |' '| `maprt/` | runtime | libc |' \
    '| `nvmodel/` | model | GLib |' '| `viewer/` | views | nvmodel |' \
    '| 1 | `maprt/sas/sas.c` | first |' '| 2 | `maprt/os/clock.h`, `nvmodel/nouns.c` | then |'
  printf '| `%s/` | a job |\n' include/format maprt/{arch,os,sas,adaptors/'*'} nvmodel \
    viewer/{data,page/shared,page/views/'*',page} >docs/folders.md
  write include/format/table.h
  write maprt/arch/entry.S 'push %rax'
  write maprt/os/clock.h
  write maprt/sas/sas.c '#include "format/table.h"' '#include "maprt/os/clock.h"'
  write maprt/adaptors/mpi/send.c '#include "maprt/sas/sas.h"' '#include "maprt/adaptors/mpi/send.h"'
  write nvmodel/nouns.c '#include <glib.h>'
  write viewer/data/rows.c '#include "nvmodel/nouns.h"' '#include <glib.h>'
  write viewer/page/main.js 'import { view } from "parlance/views/flame/flame.js";'
  write viewer/page/shared/dom.js
  write viewer/page/views/flame/flame.js 'import { h } from "parlance/shared/dom.js";'
}

# expect_noticed REGEX COMMAND...: which spoils a sound tree.
expect_noticed() {
  make_sound_tree
  violations >"$OUT"
  expect_no_match . "$OUT"
  "${@:2}"
  violations >"$OUT"
  expect_match "$1" "$OUT"
}

test_a_dependency_that_the_table_lacks() {
  expect_noticed 'b.c:2: nvmodel may not use viewer' write nvmodel/b.c '#include "viewer/data/rows.h"'
  expect_noticed 'viewer may not use maprt' write viewer/data/b.c '#  include <maprt/sas/sas.h>'
  expect_noticed 'maprt may not use GLib' write maprt/os/b.c '#include <glib.h>'
  expect_noticed 'from the root' write maprt/os/b.c '#include "../sas/sas.h"'
  expect_noticed 'from the root' write maprt/os/b.c '#include "clock.h"'
  expect_noticed 'may not use testsuite' write maprt/os/b.c '#include "testsuite/b.h"'
  expect_noticed 'no row' write extras/b.c
  expect_noticed 'no row' write maprt/os/linux/b.c
}

test_a_folder_that_uses_a_later_one() {
  expect_noticed 'maprt/os/ may not use maprt/sas/' write maprt/os/b.c '#include "maprt/sas/sas.h"'
  expect_noticed 'adaptors/blas/ may not use maprt/adaptors/mpi/' \
    write maprt/adaptors/blas/b.c '#include "maprt/adaptors/mpi/send.h"'
}

test_a_table_that_is_not_true() {
  expect_noticed 'viewer does not use nvmodel' write viewer/data/rows.c
  expect_noticed 'maprt has no sources' rm -r maprt
  expect_noticed 'maprt/os/ has no sources' rm -r maprt/os
  expect_noticed 'viewer may not use nvmodel' sed -i 's/| nvmodel |/| GLib |/' docs/architecture.md
}

declare_a_cycle() {
  sed -i 's/| GLib |/| GLib, viewer |/' docs/architecture.md
  write nvmodel/b.c '#include "viewer/data/rows.h"'
}

test_a_cycle() {
  expect_noticed 'nvmodel may not use viewer' declare_a_cycle
  expect_noticed 'the rows of viewer/page/ stand apart' \
    sed -i '\|viewer/data|{h; d}; \|page/shared|G' docs/folders.md
  expect_noticed 'turns back at maprt/sas/' sed -i 's|nvmodel/nouns.c|maprt/sas/b.c|' docs/architecture.md
}

test_the_modules_of_the_page() {
  local import='import { a } from "parlance/views/flame/flame.js";'
  expect_noticed 'shared/ may not use viewer/page/views/flame/' write viewer/page/shared/dom.js "$import"
  expect_noticed 'matrix/ may not use' write viewer/page/views/matrix/matrix.js "$import"
  expect_noticed 'no module d3' write viewer/page/shared/dom.js 'import {' '  a,' '} from "d3";'
}

write_files() { for number in $(seq "$2"); do write "$1/$number.sql"; done; }

test_a_crowded_folder() { expect_noticed 'maprt/os: has 26 files' write_files maprt/os 25; }

test_the_processor_outside_arch() {
  expect_noticed 'b.S: belongs under arch/' write maprt/os/b.S 'jmp *%r11'
  expect_noticed 'b.c: belongs under arch/' write maprt/os/b.c 'machine->gregs[REG_RIP]'
  expect_noticed 'b.c: belongs under arch/' write maprt/os/b.c '__asm__("mov %%fs:0, %0")'
}

test_a_file_that_does_not_say_its_job() {
  expect_noticed 'sas.c: opens with no comment' sed -i 1d maprt/sas/sas.c
  expect_noticed 'is empty' touch maprt/os/b.c
  expect_noticed 'named for no job' write maprt/os/utils.c
  expect_noticed 'named for no job' write viewer/utils/b.c
}

run_tests
