#!/usr/bin/env bash
# Probes leave the optimisers their work: by the compilers' own reports, loops that vectorise plain
# still do, and tail calls are still jumps.
source "$(dirname "$0")/../check.sh"

# vectorised COMMAND...: the lines of the loops that it reports as vectorised. Where probes
# have moved a loop's column past the end of the source line, Clang gives its place in a note.
vectorised() {
  expect_status 0 "$@" -fopenmp -c -o unit.o
  sed -nE '/loop vectorized|vectorized loop|original source location/ {
    s/.*kernels\.c(pp)?:([0-9]+):.*/\2/p
  }' "$ERR" | sort -u
}

# compare COMPILER SOURCE REPORT_FLAG
# The wrapper shows only the plain build's remarks, so the text that it kept is compiled again.
compare() {
  local source=$HERE/programs/$2 flags
  for flags in '-O3' '-O3 -ffast-math -mavx2'; do
    [[ $flags != *avx2 || $(uname -m) == x86_64 ]] || continue
    read -ra flags <<<"$flags"
    rm -rf kept
    vectorised "$1" "${flags[@]}" "$3" "$source" >plain
    (($(wc -l <plain) >= 4)) || fail "$1 ${flags[*]} vectorises too little to tell"
    PARLANCE_KEEP=kept "$PARLANCE" "$1" "${flags[@]}" -fopenmp -c "$source" -o unit.o
    expect_json '.rows[0] | .instrumented and .functions == .functions_instrumented' \
      "$PARLANCE" map unit.o --format json
    vectorised "$1" "${flags[@]}" "$3" kept/*/0/out/*.i* >wrapped
    comm -23 plain wrapped | sed "s/^/$1 ${flags[*]} $2:/" >>lost
  done
  [[ ! -s lost ]] || fail "no longer vectorised: $(cat lost)"
}

test_gcc_vectorises() { compare gcc kernels.c -fopt-info-vec-optimized; }
test_clang_vectorises() { compare clang-19 kernels.c -Rpass=loop-vectorize; }
test_gxx_vectorises() { compare g++ kernels.cpp -fopt-info-vec-optimized; }
test_clangxx_vectorises() { compare clang++-19 kernels.cpp -Rpass=loop-vectorize; }

test_tail_calls_need_no_stack() {
  local compiler
  ulimit -Ss 8192
  for compiler in gcc clang-19; do
    "$PARLANCE" $compiler -O2 "$HERE/programs/text-tail-calls.c" -o prog
    expect_status 0 ./prog
    expect_status 0 "$PARLANCE" run -o prog.parlance ./prog
  done
}

test_a_function_with_one_call_is_still_inlined() {
  local compiler
  for compiler in gcc clang-19; do
    "$PARLANCE" $compiler -O2 -c "$HERE/programs/called-once.c" -o unit.o
    expect_json '.rows[0].functions_instrumented == 3' "$PARLANCE" map unit.o --format json
    # The clones that count may stay.
    expect_equal run "$(nm unit.o | awk 'tolower($2) == "t" && $3 !~ /clone.*[0-9][ap](\.|$)|cold/ { print $3 }' | xargs)"
  done
}

# The linker may take a small function from another unit than its caller's.
test_all_units_hand_weights_on_in_one_variable() {
  local compiler flags
  echo 'int main() {}' >main.cpp
  for compiler in g++ clang++-19; do
    for flags in -O2 '-O2 -fPIC'; do
      read -ra flags <<<"$flags"
      "$PARLANCE" $compiler "${flags[@]}" -c main.cpp
      PARLANCE_PORTABLE=1 "$PARLANCE" $compiler "${flags[@]}" -c -Dmain=other main.cpp -o other.o
      "$PARLANCE" $compiler "${flags[@]}" "$HERE/programs/kernels.cpp" main.o other.o -o prog
      expect_equal 1 "$(nm prog | grep -c '__parlance_handed$')"
    done
  done
}

test_units_link_though_the_compiler_turns_lto_on_unseen() {
  local compiler
  echo 'int main() {}' >main.cpp
  for compiler in g++ clang++-19; do
    printf '#!/bin/sh\nexec %s -flto "$@"\n' $compiler >own-c++
    chmod +x own-c++
    "$PARLANCE" ./own-c++ -O2 -c main.cpp "$HERE/programs/kernels.cpp"
    expect_status 0 "$PARLANCE" ./own-c++ -O2 main.o kernels.o -o prog
    expect_json '[.rows[].instrumented] == [true, true]' "$PARLANCE" map prog --format json
    expect_status 0 ./prog
  done
}

test_loops_are_aligned_unless_the_command_says_how() {
  PARLANCE_KEEP=ours "$PARLANCE" gcc -O2 -c "$HERE/programs/called-once.c"
  PARLANCE_KEEP=theirs "$PARLANCE" gcc -O2 -falign-loops=64 -c "$HERE/programs/called-once.c"
  expect_equal -falign-loops=32 "$(grep -oh -- '-falign-loops=[0-9]*' ours/*/commands | sort -u)"
  expect_equal -falign-loops=64 "$(grep -oh -- '-falign-loops=[0-9]*' theirs/*/commands | sort -u)"
}

run_tests
