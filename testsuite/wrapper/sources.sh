#!/usr/bin/env bash
# No object holds source text, and a profile has each source as it was compiled, or says why not.
source "$(dirname "$0")/project.sh"

# A source in the working folder could be found in place of the right one.
before_each() { :; }

profile() { "$PARLANCE" run -o "$SCRATCH/profile" "$@" >/dev/null 2>&1; }
ask() { sqlite3 "$SCRATCH/profile" "$1"; }
texts() { ask 'SELECT file FROM sources ORDER BY 1' | xargs; }
changes() { ask "SELECT text FROM notes WHERE kind = 'source-changed'"; }

test_objects_quote_nothing() {
  cat >secret.cpp <<'END'
/* SECRET comment */
int decode(const char *);
struct cell {
  double mass = 1.5, speed[2 + 1]{};
  int key = decode("SECRET initialiser");
  decltype(decode("SECRET type")) code;
  struct { int SECRET_member; } inner;
  unsigned flag : 1 + 2;
};
double sum(cell *cells) { return cells[0].mass + cells[1].speed[0]; }
END
  "$PARLANCE" "$cxx" -std=c++20 -c secret.cpp
  expect_equal 1 "$(count_instrumented secret.o)"
  expect_no_match 'SECRET' secret.o
  expect_equal .parlance_tables "$(readelf -SW secret.o | grep -o ' \.parlance[a-z_]*' | xargs)"
  for declaration in 'double mass = 1.5$' 'double speed\[3\]\{\}$' 'unsigned int flag : 3$'; do
    expect_reason "$declaration" secret.o
  done
}

test_a_tree_is_found_from_anywhere() {
  mkdir -p tree/{src,out} elsewhere
  (cd tree/src && write_project)
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' tree/src/sum.c; } >crlf && mv crlf tree/src/sum.c
  (cd tree/out && wrapped ../src/main.c ../src/sum.c -o prog)
  cp tree/out/prog elsewhere
  (cd elsewhere && profile ./prog)
  expect_equal 1 "$(ask "SELECT CAST(text AS BLOB) = readfile('tree/src/sum.c') FROM sources
    WHERE file GLOB '*sum.c'")"
  mv tree moved
  (program=$PWD/moved/out/prog && cd / && profile "$program")
  expect_equal '../src/main.c ../src/sum.c' "$(texts)"
  PARLANCE_SOURCE_PATH=/nonexistent:$PWD/moved profile elsewhere/prog
  expect_equal '../src/main.c ../src/sum.c' "$(texts)"
  expect_empty "$(changes)"
}

test_a_prefix_map_hides_the_folder() {
  for folder in one two; do
    mkdir $folder
    (cd $folder && write_project && wrapped -ffile-prefix-map="$PWD=/hidden" main.c "$PWD/sum.c")
  done
  cmp one/a.out two/a.out
  rm -r two
  profile one/a.out
  expect_equal '/hidden/sum.c main.c' "$(texts)"
}

test_changed_text_is_left_out() {
  write_project
  wrapped "$PWD/sum.c" main.c
  profile sh -c './a.out && cp -p sum.c old && sed -i s/total/IMPOSTOR/ sum.c && touch -r old sum.c'
  expect_equal main.c "$(texts)"
  expect_match 'sum.c has changed' <(changes)
  expect_no_match IMPOSTOR <(ask 'SELECT * FROM file')
  wrapped -x c - -x none sum.c <main.c
  rm sum.c
  profile ./a.out
  expect_empty "$(texts)"
  expect_match 'sum.c has changed or gone' <(changes)
  expect_match 'standard input' <(changes)
}

test_an_edit_during_the_build_counts() {
  write_project
  printf '#!/bin/sh\necho "/* later */" >>sum.c\nexec "%s" "$@"\n' \
    "${PARLANCE_PASS:-${PARLANCE%/*}/../lib/parlance/parlance-pass}" >editing-pass
  chmod +x editing-pass
  PARLANCE_PASS=$PWD/editing-pass wrapped -c sum.c
  wrapped main.c sum.o
  profile ./a.out
  expect_equal main.c "$(texts)"
  expect_match 'sum.c has changed' <(changes)
}

test_a_reason_quotes_no_expression() {
  cat >odd.c <<'END'
typedef int ignored_by_gcc __attribute__((ext_vector_type(4)));
void f(void) { _Static_assert(sizeof(ignored_by_gcc) == 4, "SECRET"); }
END
  wrapped -w -c odd.c
  expect_reason 'Clang cannot parse it: static assertion failed' odd.o
  expect_no_match 'SECRET|sizeof' odd.o
}

[[ $FAMILY == gcc ]] || unset -f test_a_reason_quotes_no_expression # The pass parses what Clang does.
run_tests
