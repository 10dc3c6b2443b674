#!/usr/bin/env bash
# A call reaches the function that it would have reached without the runtime.
source "$(dirname "$0")/../check.sh"

PROGRAMS=$HERE/programs
RUNTIME=$(dirname "$PARLANCE")/../lib/parlance/libmaprt.so
LINK=(-L. "-Wl,-rpath,\$ORIGIN")

# Prints NAME VERSION ADDRESS for each function that a library defines in a version of glibc.
functions_of() {
  objdump -T "$1" | tr -d '()' | awk '$4 == ".text" && $6 ~ /^GLIBC_2/ { print $7, $6, $1 }'
}

# The names of the stand-ins, and of some functions that the runtime calls.
write_names() {
  { functions_of "$RUNTIME" | cut -d' ' -f1 && printf '%s\n' access readlink getcwd getrlimit; } | sort -u |
    grep -vxE '_.*|malloc|calloc|realloc|free|dlsym' | sed 's/.*/NAME(&)/' >names.h
  (($(wc -l <names.h) > 150)) || fail "the stand-ins were not found"
}

library() { gcc -fPIC -shared -I. "$PROGRAMS/own_names.c" "${@:2}" -o "lib$1.so"; }
run() { expect_status 0 "$PARLANCE" run -o p.parlance "$@"; }

check_own_names() {
  write_names
  echo 'int check(void); int main(void) { return check(); }' >main.c
  library own -DDEFINES "$@"
  gcc -I. -DUSES "$@" "$PROGRAMS/own_names.c" main.c "${LINK[@]}" -lown -o linked
  run ./linked

  echo 'OWN_1 { global: *; };' >own.map
  library versioned -DDEFINES -DUSES -Wl,--version-script=own.map "$@"
  library deep -DUSES "${LINK[@]}" -lown "$@"
  cat >loader.c <<'END'
#include <dlfcn.h>
int main(int count, char **words) {
  void *plugin = dlopen(words[1], RTLD_LAZY | (count > 2 ? RTLD_DEEPBIND : 0));
  return ((int (*)(void))dlsym(plugin, "check"))();
}
END
  gcc loader.c -o loader
  run ./loader ./libversioned.so
  run ./loader ./libdeep.so deeply
}

test_own_functions() { check_own_names; }
test_own_variables() { check_own_names -DVARIABLES; }

# The caller was linked without the library, so it asks for glibc's versions.
test_own_functions_behind_glibcs_versions() {
  write_names
  echo 'int check(void); int main(void) { return check(); }' >main.c
  library own -DDEFINES
  library user -DUSES
  gcc main.c "${LINK[@]}" -Wl,--no-as-needed -luser -lown -o linked
  run ./linked
}

test_versions_are_those_of_one_function() {
  functions_of "$RUNTIME" | grep . >ours
  functions_of "$(gcc -print-file-name=libc.so.6)" | grep . >glibcs
  expect_empty "$(awk '
    NR == FNR { ours[$1, $2]; next }
    ($1, $2) in ours { if ($1 in address && address[$1] != $3) print $1, "differs"; address[$1] = $3; next }
    { others[$1 " " $2] = $3 }
    END { for (name in others) { split(name, words); if (address[words[1]] == others[name]) print name, "is missing" } }
  ' ours glibcs)"
}

test_what_glibc_lacks_stays_absent() {
  write_names
  sed -i '1i NAME(__isoc23_fscanf)' names.h
  cat >probe.c <<'END'
#include <dlfcn.h>
extern char weak[] __asm__("__isoc23_fscanf") __attribute__((weak));
int main(void) {
  int found = weak != 0;
#define NAME(name) found += dlsym(RTLD_DEFAULT, #name) != 0;
#include "names.h"
  return found % 200 + 1;
}
END
  gcc -D_GNU_SOURCE probe.c -o probe
  capture ./probe
  expect_status "$STATUS" "$PARLANCE" run -o p.parlance ./probe
}

expect_data_written() {
  expect_json '[.rows[] | select(.name | endswith("/data")) | .bytes_written] | add == 1000' \
    "$PARLANCE" report p.parlance --view files --format json
}

test_other_interposers_get_every_call() {
  gcc -fno-builtin -fPIC -shared "$PROGRAMS/interposer.c" -o libinterposer.so
  "$PARLANCE" gcc -fno-builtin "$PROGRAMS/interposed.c" -o plain
  # shellcheck disable=SC2016 # It is the child's.
  run sh -c 'LD_PRELOAD=$LD_PRELOAD:./libinterposer.so exec ./plain'
  expect_equal "2.5 1 1 0 1 1" "$(cat "$OUT")"
  expect_data_written
  gcc -fno-builtin "$PROGRAMS/interposed.c" "${LINK[@]}" -linterposer -o linked
  run ./linked
  expect_equal "2.5 1 1 0 1 1" "$(cat "$OUT")"
  gcc -fno-builtin "$PROGRAMS/interposed.c" "$PROGRAMS/interposer.c" -o within
  run ./within
  expect_equal "2.5 1 1 0 1 1" "$(cat "$OUT")"
  expect_data_written
}

test_calls_that_name_no_version_are_seen() {
  local flags
  for flags in '' -static-libasan -Wl,-z,now; do
    gcc -fsanitize=address $flags "$PROGRAMS/interposed.c" -o sanitized
    run ./sanitized
    expect_data_written
  done
  gcc -fPIC -shared -nodefaultlibs -Dmain=work "$PROGRAMS/interposed.c" -o libbare.so
  echo 'int work(void); int main(void) { return work(); }' >main.c
  gcc main.c "${LINK[@]}" -lbare -o linked
  run ./linked
  expect_data_written
}

test_a_function_found_by_name_is_the_one_that_is_linked() {
  cat >finder.c <<'END'
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>
int main(void) {
  static char data[1000];
  dlsym(RTLD_DEFAULT, "absent");
  __typeof__(write) *found = dlsym(RTLD_DEFAULT, "write");
  return dlerror() || found != write || found(creat("data", 0600), data, 1000) != 1000;
}
END
  gcc -D_GNU_SOURCE finder.c -o finder
  run ./finder
  expect_data_written
}

test_plugins_calls_are_seen() {
  local flags
  cat >loader.c <<'END'
#include <dlfcn.h>
int main(void) { return ((int (*)(void))dlsym(dlopen("./libplugin.so", FLAGS), "work"))(); }
END
  printf '#include <fstream>\nextern "C" int work() { static char data[1000]; %s }' \
    'return !std::ofstream("data").write(data, 1000);' >plugin.cpp
  g++ -fPIC -shared plugin.cpp -o libplugin.so
  for flags in RTLD_LAZY 'RTLD_NOW|RTLD_DEEPBIND'; do
    gcc -DFLAGS="$flags" loader.c -o loader
    run ./loader
    expect_data_written
  done
}

test_calls_from_a_resolver() {
  cat >picker.c <<'END'
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
static int right(void) { return 0; }
static int wrong(void) { return 1; }
static void *pick(void) {
  char byte;
  return syscall(SYS_getpid) == getpid() && read(open("picker.c", 0), &byte, 1) == 1 ? right : wrong;
}
static int picked(void) __attribute__((ifunc("pick")));
int work(void) { return picked(); }
END
  gcc -fPIC -shared picker.c -o libpicker.so
  echo 'int work(void); int main(void) { return work(); }' >main.c
  gcc main.c "${LINK[@]}" -lpicker -o linked
  run ./linked
  run /lib64/ld-linux-x86-64.so.2 ./linked
}

test_a_handlers_call_misleads_no_wrapper() {
  echo 'long write(); void on_signal(int number) { write(-1, "", 0L); }' >handler.c
  gcc -fno-builtin -fPIC -shared -nodefaultlibs handler.c -o libhandler.so
  g++ "$PROGRAMS/handler_calls.cpp" "${LINK[@]}" -lhandler -l:libjemalloc.so.2 -o linked
  run ./linked
}

test_waits_on_futexes() {
  local way
  g++ -std=c++20 "$PROGRAMS/futexes.cpp" -o futexes
  for way in future latch atomic; do
    run ./futexes $way
    expect_status 0 "$PARLANCE" report p.parlance --view waits
    expect_match '^waits for condition' "$OUT"
  done
}

test_forks_by_system_call() {
  local way
  "$PARLANCE" gcc "$PROGRAMS/raw_fork.c" -o raw_fork
  for way in '' clone; do
    run ./raw_fork $way
    expect_json '[.rows[] | select(.bytes_written > 0) | [.name, .bytes_written]] | sort ==
      [["childs", 12000], ["parents", 4000]]' "$PARLANCE" report p.parlance --format json
    expect_json '.rows | length == 2' "$PARLANCE" report p.parlance --view threads --format json
  done
}

test_samples_spare_a_signal_stack_that_is_gone() {
  local place
  gcc "$PROGRAMS/signal_stack.c" -o signal_stack
  for place in heap mapping frame; do run ./signal_stack $place; done
}

test_binding_is_not_the_programs_time() {
  gcc -O2 "$HERE/programs/loading.c" -o loading
  expect_status 0 "$PARLANCE" run -o p.parlance ./loading
  expect_json 'any(.coverage[]; .what == "profiler" and .seconds > 0.2)
    and (any(.rows[]; .name | test("dl_iterate_phdr|pthread_mutex")) | not)' \
    "$PARLANCE" report p.parlance --view functions --format json
}

run_tests
