#!/usr/bin/env bash
# `cmake --install` to a prefix that is then moved, and its use from CMake and pkg-config.
source "$(dirname "$0")/installed.sh"

PREFIX="$SCRATCH/moved here"
expect_status 0 cmake --install "$BUILD" --prefix "$SCRATCH/first place"
mv "$SCRATCH/first place" "$PREFIX"

test_example_and_notices() {
  expect_profiles_example "$PREFIX"
  expect_match 'Apache License' "$PREFIX/share/doc/parlance/LICENSE"
  expect_status 0 "$PREFIX/bin/parlance" html seep.parlance -o page.html
  expect_match 'D3 +Copyright .* Mike Bostock' page.html
  expect_match 'Prism +Copyright .* Lea Verou' page.html
  expect_no_match '--' "$ROOT/NOTICE" # It could end the page's comment.
}

test_no_file_holds_the_prefix() {
  expect_status 1 grep -rlF "first place" "$PREFIX"
}

configure_consumer() {
  cmake -S "$HERE/programs/consumer" -B out -G Ninja "-DCMAKE_PREFIX_PATH=$PREFIX" "$@"
}

test_find_package_keeps_launchers() {
  export CCACHE_DIR=$PWD/cache
  expect_status 0 configure_consumer -DCMAKE_C_COMPILER_LAUNCHER=ccache \
    "-DCMAKE_CXX_COMPILER_LAUNCHER=env;UNKNOWN_LAUNCHER=1"
  expect_output 'parlance" ccache .*main\.c' without_build cmake --build out --verbose
  expect_match 'env UNKNOWN_LAUNCHER=1 "[^"]*parlance" .*total\.cpp' "$OUT"
  expect_match '^cache_miss[[:space:]]+[1-9]' <(ccache --print-stats)
  expect_match '^parlance [0-9]' out/version.txt
  expect_status 0 "$PREFIX/bin/parlance" run -o p.parlance out/consumer
  expect_json '.rows[] | select(.name == "samples") | .bytes_written == 8000 and .bytes_read == 8000' \
    "$PREFIX/bin/parlance" report p.parlance --format json
  expect_json 'any(.rows[]; .name == "summing")' \
    "$PREFIX/bin/parlance" report p.parlance --view phases --format json

  expect_status 1 configure_consumer -DWANTED=99
  expect_match 'requested version "99"' <(tr -s ' \n' ' ' <"$ERR")
}

test_pkg_config() {
  export PKG_CONFIG_PATH=$PREFIX/share/pkgconfig
  expect_equal "$("$PREFIX/bin/parlance" --version | grep -oE '[0-9.]+' | head -n 1)" \
    "$(pkg-config --modversion parlance)"
  # As in a Makefile, the shell reads the flags, and with them pkg-config's escapes.
  eval "gcc $(pkg-config --cflags parlance)" '-MD -c "$HERE/programs/consumer/main.c"'
  expect_match 'moved\\ here/.*parlance\.h' main.d
}

run_tests
