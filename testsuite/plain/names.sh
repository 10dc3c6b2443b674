#!/bin/bash
# The arrays of plain binaries get the names, lines and types that their sources' comments ask for.
source "$(dirname "$0")/../check.sh"

# expect_names SOURCE [REGEX]: checks the `keeps` on the lines that match, in p.parlance.
expect_names() {
  sqlite3 p.parlance "SELECT n.line || ' ' || n.name || ': ' || coalesce(a.element_type, '')
    FROM array a JOIN noun n ON n.id = a.noun ORDER BY n.line" >seen
  grep -nE "${2:-keeps}" "$HERE/programs/$1" | grep -E '(//|!) keeps' |
    awk -F'keeps ' '{ for (i = 2; i <= NF; i++) { sub(/[,;].*/, "", $i); print $1 + 0, $i } }' >wanted
  [[ -s wanted ]] || fail "$1 expects nothing"
  ! grep -vxFf seen wanted >missing || fail "$BUILT lacks: $(cat missing)"$'\n'"but has: $(cat seen)"
}

# build SOURCE COMPILER FLAGS...
build() {
  BUILT=$*
  cp "$HERE/programs/$1" .
  [[ -e use.o ]] || gcc -c -fPIC "$HERE/programs/use.c"
  "$2" -g "${@:3}" "$1" use.o -o program
}

profile() { expect_status 0 "$PARLANCE" run -o p.parlance ./program; }

notes() { sqlite3 p.parlance 'SELECT * FROM note' >notes; }

# check SOURCE COMPILER FLAGS...
check() {
  build "$@"
  profile
  expect_names "$1"
  rm "$1"
  profile
  BUILT="$BUILT, without source," expect_names "$1" 'also without source'
}

test_c_gcc() {
  check names.c gcc -O2
  check names.c gcc -O0 -gdwarf-4 -no-pie
  check names.c gcc -O3 -gdwarf-4 -gz
}

test_c_clang() {
  check names.c clang-19 -O2
  check names.c clang-19 -O0 -gdwarf-4
}

test_cxx_gcc() {
  check names.cpp g++ -O2
  check names.cpp g++ -O0
}

test_cxx_clang() { check names.cpp clang++-19 -O2; }

test_fortran() {
  check names.f90 gfortran -O2
  check names.f90 gfortran -O0 -gdwarf-4
}

test_changed_source_gives_no_wrong_name() {
  build names.c gcc -O2
  sed -i 's/pressure/stress/' names.c
  touch -d '1 minute' names.c
  profile
  expect_names names.c 'also without source'
  expect_no_match stress seen
}

test_library_that_is_loaded_later() {
  build names.c gcc -O2 -shared -fPIC -Dmain=work
  mv program libwork.so
  echo '#include <dlfcn.h>
    int main(void) { return ((int (*)(void))dlsym(dlopen("./libwork.so", RTLD_NOW), "work"))(); }' |
    gcc -g -x c - -o program
  profile
  expect_names names.c
}

test_separate_debug_files() {
  build names.c gcc -O2 -Wl,--build-id=0xabcdef12
  mkdir -p store/.build-id/ab
  objcopy --only-keep-debug program store/.build-id/ab/cdef12.debug
  objcopy --strip-debug program
  PARLANCE_DEBUG_PATH=/nowhere:$PWD/store profile
  expect_names names.c

  profile
  notes
  expect_match 'program has no debug information' notes
  expect_json 'any(.rows[]; .name == "keys")' "$PARLANCE" report p.parlance --format json

  mv store/.build-id/ab/cdef12.debug program.debug
  objcopy --add-gnu-debuglink=program.debug program
  profile
  expect_names names.c
}

test_damaged_dwarf_costs_only_names() {
  build names.c gcc -O2
  mv program whole
  for seed in $(seq "${DAMAGE_SEEDS:-12}"); do
    python3 "$HERE/damage.py" "$seed" whole program
    profile
    expect_json '.rows | length > 0' "$PARLANCE" report p.parlance --format json
  done
}

# A stand-in for libdwarf's crashes, which differ from one version to the next.
test_crash_in_libdwarf_costs_only_names() {
  build names.c gcc -O2
  echo 'int dwarf_attrlist(void) { __builtin_trap(); }' | gcc -shared -fPIC -x c - -o crash.so
  ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=$PWD/crash.so profile
  notes
  expect_match 'debug information of .*program cannot be read' notes
  expect_json 'any(.rows[]; .name == "keys")' "$PARLANCE" report p.parlance --format json
}

run_tests
