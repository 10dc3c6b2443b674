# shellcheck shell=bash
# A small project and the checks that the wrapper's tests share. $1 is gcc or clang.
source "$(dirname "$0")/../check.sh"

FAMILY=$1
# shellcheck disable=SC2034
if [[ $FAMILY == gcc ]]; then cc=gcc cxx=g++; else cc=clang-19 cxx=clang++-19; fi
mkdir "$SCRATCH/tmp"
export TMPDIR=$SCRATCH/tmp XDG_CACHE_HOME=$SCRATCH/cache CCACHE_DIR=$SCRATCH/ccache
unset CC CXX CFLAGS CXXFLAGS MAKEFLAGS

write_project() {
  echo 'int sum(const int *v, int n);' >sum.h
  cat >sum.c <<'END'
#include "sum.h"
int sum(const int *v, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += v[i];
  return total;
}
END
  cat >main.c <<'END'
#include "sum.h"
int printf(const char *, ...);
int data[4];
int main(void) {
  for (int i = 0; i < 4; i++) data[i] = i;
  printf("%d\n", sum(data, 4));
  return 0;
}
END
}

before_each() { write_project; }

wrapped() { "$PARLANCE" "$cc" "$@"; }

# Each instrumented unit has a note by which the runtime finds it.
count_instrumented() { readelf -nW "$1" | sed -n '/^ *Parlance /p' | wc -l; }

# expect_program PATH UNITS: it works, and so many of its units are instrumented.
expect_program() {
  expect_equal 6 "$("$1")"
  expect_equal "$2" "$(count_instrumented "$1")"
}

# expect_reason REGEX FILE
expect_reason() {
  readelf -p .parlance_tables "$2" >"$SCRATCH/tables" 2>&1
  expect_match "$1" "$SCRATCH/tables"
}

# expect_as_plain ARGUMENT...: in copies of the folder, the command succeeds, prints the same
# and makes files of the same names with and without the wrapper. The wrapped outputs stay.
expect_as_plain() {
  local plain status=0
  plain=$(mktemp -d "$SCRATCH/plain-XXXXXX")
  cp -a . "$plain"
  (cd "$plain" && "$cc" "$@") >"$plain.out" 2>"$plain.err" || status=$?
  [[ $status == "${PLAIN_STATUS:-0}" ]] || fail "status $status from $cc $*: $(cat "$plain.err")"
  expect_status "$status" wrapped "$@"
  diff "$plain.out" "$OUT"
  diff "$plain.err" "$ERR"
  diff <(cd "$plain" && find . | sort) <(find . | sort)
  expect_listing '' "$TMPDIR"
  # shellcheck disable=SC2034
  PLAIN=$plain
}

expect_failure_as_plain() { PLAIN_STATUS=1 expect_as_plain "$@"; }
