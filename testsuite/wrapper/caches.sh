#!/usr/bin/env bash
# ccache serves no object that was made in other circumstances, in any of its modes.
source "$(dirname "$0")/project.sh"

# ccache takes nothing for granted about files as new as these.
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime,time_macros,system_headers

compile() {
  rm -f sum.o
  "$@" -MD -c sum.c -o sum.o 2>"$ERR"
}
hits() { ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }'; }

# expect_settings_to_count COMMAND...
expect_settings_to_count() {
  PARLANCE_EXCLUDE_FILES=sum.c compile "$@"
  expect_equal 0 "$(count_instrumented sum.o)"
  compile "$@"
  expect_equal 1 "$(count_instrumented sum.o)"
  expect_equal 'sum.o: sum.c sum.h' "$(sed 's|/usr/[^ ]* ||' sum.d | xargs)"
}

test_each_mode() {
  for mode in DIRECT NODIRECT DEPEND; do
    expect_settings_to_count env CCACHE_DIR="$PWD/$mode" CCACHE_$mode=1 ccache "$PARLANCE-$cc"
  done
}

test_each_way_to_call() {
  mkdir links
  ln -s "$(command -v ccache)" "links/$cc"
  expect_settings_to_count ccache "$PARLANCE" "$cc"
  expect_settings_to_count "$PARLANCE" build ccache "$cc"
  # shellcheck disable=SC2016
  expect_settings_to_count "$PARLANCE" build sh -c 'PATH=$PWD/links:$PATH "$@"' sh "$cc"
  compile ccache "$cc"
  expect_equal 0 "$(count_instrumented sum.o)"
}

test_what_else_counts() {
  export CCACHE_DIR=$PWD/cache
  local cached=(ccache "$PARLANCE-$cc")
  compile "${cached[@]}"
  compile "${cached[@]}"
  expect_equal '1 1' "$(hits) $(count_instrumented sum.o)"
  PARLANCE_EXCLUDE_FUNCTIONS=sum compile "${cached[@]}"
  PARLANCE_PORTABLE=1 compile "${cached[@]}"
  PARLANCE_PASS=/bin/false compile "${cached[@]}"
  mkdir other
  printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v "$cc")" >"other/$cc"
  chmod +x "other/$cc"
  PATH=$PWD/other:$PATH compile "${cached[@]}"
  # The object has the hash of the source, comments included.
  sed -i '1s|$| /* new */|' sum.c
  compile "${cached[@]}"
  expect_equal 1 "$(hits)"
}

run_tests
