#!/usr/bin/env bash
# A recursion that nearly fills the stack of the plain build fits that of the instrumented one,
# whether it is profiled or not.
source "$(dirname "$0")/../check.sh"

STACK=$((8 << 20)) TRIAL=10000

# compare PERCENT COMPILER FLAG...: with a recursion that takes so much of the stack when plain.
compare() {
  local shape levels percent=$1
  shift
  ulimit -Ss $((STACK / 1024))
  "$@" "$HERE/programs/depth.c" -o plain
  "$PARLANCE" "$@" "$HERE/programs/depth.c" -o wrapped
  expect_json '.rows[0] | .instrumented and .functions == .functions_instrumented' \
    "$PARLANCE" map wrapped --format json
  for shape in find visit mutual; do
    levels=$((STACK * percent * TRIAL / 100 / $(./plain $shape $TRIAL)))
    expect_status 0 ./plain $shape $levels
    expect_status 0 ./wrapped $shape $levels
    expect_status 0 "$PARLANCE" run -o wrapped.parlance ./wrapped $shape $levels
  done
}

test_clang() { compare 90 clang-19 -O2; }
test_clangxx() { compare 90 clang++-19 -O2 -xc++; }
test_gcc() { compare 90 gcc -O2 -fno-inline-functions; }
test_gxx() { compare 90 g++ -O2 -fno-inline-functions -xc++; }

# gcc saves frames by inlining a tiny function in itself, and a check makes it too large for that.
test_gcc_where_it_inlines_recursions() { compare 60 gcc -O2; }

# Without optimisation, the check's own variables take 32 bytes of each frame.
test_gcc_unoptimised() { compare 40 gcc -O0; }
test_clang_unoptimised() { compare 40 clang-19 -O0; }

run_tests
