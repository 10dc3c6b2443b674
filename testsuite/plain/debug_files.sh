#!/bin/bash
# Debug information that is split, shared or compressed gives the names that plain -g gives.
source "$(dirname "$0")/naming.sh"

# Without its source, a name can come from nothing but the debug information.
expect_all_names() {
  profile
  expect_names "$1"
  mv "$1" away
  profile
  expect_names "$1" 'also without source'
  mv away "$1"
}

# expect_lack REGEX: the profile says so, and has no name from the part that it lacks.
expect_lack() {
  profile
  expect_note "$1"
  expect_report 'all(.rows[]; .name != "bounds.high")' p.parlance
}

test_split_in_place() {
  check names.c gcc -O2 -gsplit-dwarf -gdwarf64 -fdebug-types-section
  check names.c clang-19 -O2 -gsplit-dwarf -gdwarf-4 -gz
  check names.f90 gfortran -O2 -gsplit-dwarf -gdwarf-4
}

test_split_in_the_object_file() {
  BUILT=single
  cp "$HERE"/programs/{names.c,use.c} .
  clang-19 -O2 -g -gsplit-dwarf=single -c names.c use.c
  clang-19 use.o names.o -o program
  expect_all_names names.c
}

test_packages() {
  gcc -g -gsplit-dwarf -gdwarf-4 -c "$HERE/programs/use.c"
  build names.c gcc -O2 -gsplit-dwarf -gdwarf-4 -fdebug-types-section
  dwp use.dwo program-names.dwo -o program.dwp
  rm ./*.dwo
  expect_all_names names.c

  clang-19 -g -gsplit-dwarf -c "$HERE/programs/use.c"
  build names.cpp clang++-19 -O2 -gsplit-dwarf -fdebug-types-section
  llvm-dwp-19 use.dwo program-names.dwo -o program.dwp
  rm ./*.dwo
  objcopy --compress-debug-sections=zstd program.dwp
  expect_all_names names.cpp
}

test_split_files_that_moved_are_stale_or_are_missing() {
  BUILT=moved
  mkdir -p built/{objects,bin} store
  cp "$HERE"/programs/{names.c,use.c} .
  (cd built && gcc -O2 -g -gsplit-dwarf -c "$OLDPWD/names.c" -o objects/names.o)
  gcc built/objects/names.o use.c -o built/bin/program
  mv built moved
  ln -s moved/bin/program program
  expect_all_names names.c

  mv moved/objects/names.dwo store
  expect_lack 'program lacks names .*built/objects/names.dwo is missing'
  echo >moved/objects/names.dwo
  expect_lack 'moved/objects/names.dwo cannot be read'
  sed 's/low\[N\], high/high[N], low/' names.c >other.c
  gcc -O2 -g -gsplit-dwarf -c other.c -o moved/objects/names.o
  expect_lack 'moved/objects/names.dwo is from another build'
  PARLANCE_DEBUG_PATH=$PWD/store expect_all_names names.c
}

# Clang gives it the id of the old one.
test_split_file_of_a_source_whose_lines_have_moved() {
  cp "$HERE"/programs/{names.c,use.c} .
  clang-19 -O2 -g -gsplit-dwarf -c names.c
  clang-19 names.o use.c -o program
  touch -d '1 minute ago' program
  sed -i '1s/^/\n/' names.c
  clang-19 -O2 -g -gsplit-dwarf -c names.c
  expect_lack 'names.dwo is from another build'
}

test_compressed() {
  build names.c gcc -O2 -fdebug-types-section -gdwarf-4
  mv program whole
  for kind in zstd zlib-gnu; do
    objcopy --compress-debug-sections=$kind whole program
    expect_all_names names.c
  done
}

test_common_file_of_dwz() {
  build names.f90 gfortran -O2
  cp program copy
  dwz --dwarf-5 -m common program copy
  expect_all_names names.f90

  build names.c gcc -O2 -gdwarf-4
  cp program copy
  mv common other
  dwz -m common -M /nowhere/common program copy
  mkdir store
  objcopy --only-keep-debug --compress-debug-sections=zstd program store/program.debug
  objcopy --strip-all --add-gnu-debuglink=store/program.debug program
  expect_lack 'its debug file program.debug is missing'
  export PARLANCE_DEBUG_PATH=$PWD/store
  expect_all_names names.c
  mv other common
  expect_lack 'common debug file .*/common is not used \(it is from another build\)'
  rm common
  expect_lack 'common debug file /nowhere/common is missing'
}

test_library_with_split_files_and_a_debug_link() {
  build names.c gcc -O2 -shared -fPIC -Dmain=work -gsplit-dwarf
  objcopy --only-keep-debug program libwork.debug
  objcopy --strip-all --add-gnu-debuglink=libwork.debug program libwork.so
  echo 'int work(void); int main(void) { return work(); }' |
    gcc -g -x c - -L. -lwork -Wl,-rpath,"$PWD" -o program
  expect_all_names names.c
}

test_link_time_optimisation() {
  sed 's/^  start_spare();/& use(spare);/' "$HERE/programs/names.c" >names.c
  gcc -c "$HERE/programs/use.c"
  for compiler in gcc 'clang-19 -gsplit-dwarf'; do
    BUILT="$compiler -flto"
    $compiler -O2 -g -flto names.c use.o -o program
    expect_all_names names.c
  done
}

test_symbols_of_mini_debug_info() {
  echo '#include <stdlib.h>
    #include <string.h>
    #include <unistd.h>
    static void *hidden(void) { return memset(malloc(1 << 24), 1, 1 << 24); }
    static char first[1 << 17], second[1 << 18];
    int main(void) { return !hidden() || write(1, second, 7) != 7 || first[0]; }' | gcc -x c - -o whole
  objcopy --only-keep-debug whole mini
  xz mini
  objcopy --strip-all --add-section .gnu_debugdata=mini.xz whole program
  profile
  expect_report 'any(.rows[].name; startswith("(allocated in hidden at")) and
    (.rows | INDEX(.name) | .first.size_bytes == 131072 and .second.io_bytes == 7)' p.parlance
}

run_tests
