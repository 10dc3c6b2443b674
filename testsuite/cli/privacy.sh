#!/usr/bin/env bash
# What quotes a source has no more readers than that, and what is for sharing says nothing of the user.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

umask 022
export HOME=$SCRATCH/alice
mkdir -p "$HOME/src" "$HOME/build"
cp "$HERE/programs/sum.c" "$HOME/src"
SUM=$HOME/build/sum
"$PARLANCE" gcc -O1 "$HOME/src/sum.c" -o "$SUM"

# expect_mode MODE: of a profile, and of the outputs that quote the source.
expect_mode() {
  rm -f sum.*
  expect_status 0 "$PARLANCE" run "$SUM"
  expect_status 0 "$PARLANCE" export --to sarif
  expect_equal "$1 $1" "$(stat -c %a sum.{parlance,sarif} | xargs)"
}

test_modes() {
  expect_mode 644
  chmod 640 "$HOME/src/sum.c"
  expect_mode 640
  if chgrp 4242 "$HOME/src/sum.c" 2>/dev/null; then
    expect_mode 600
  else
    skip_case "this user cannot give a file to another group"
  fi
  chmod 644 "$HOME/src/sum.c"
  chmod 700 "$HOME"
  expect_mode 600
  expect_status 0 "$PARLANCE" html --no-source
  expect_equal 644 "$(stat -c %a sum.html)"
  expect_status 0 "$PARLANCE" html
  expect_match 'it holds the source code, the host, .*arguments' "$ERR"
  expect_equal 600 "$(stat -c %a sum.html)"
  (cd "$HOME/build" && expect_mode 644)
  chmod 755 "$HOME"
}

test_passwords_are_not_stored() {
  expect_status 0 "$PARLANCE" run true --password=a --api-key b --tokens=5 DB_SECRET=c ftp://me:d@host/e
  expect_equal 'true --password=... --api-key ... --tokens=5 DB_SECRET=... ftp://me:...@host/e' \
    "$(sqlite3 true.parlance 'SELECT command FROM run')"
  expect_status 0 "$PARLANCE" run sh -c 'true --token=a b'
  expect_equal "sh -c 'true --token=... b'" "$(sqlite3 sh.parlance 'SELECT command FROM run')"
}

test_what_is_shared() {
  local name format private="UPDATE launch SET command = '$HOME/solver patient-AGE', host = 'node17-AGE';
    UPDATE file SET path = '$HOME/src/' || path; UPDATE process SET program = '/home/bob/solver';
    INSERT INTO note VALUES (NULL, 'changed', '$HOME/solver has changed.')"
  for name in old new; do make_profile $name.parlance "${private//AGE/$name}"; done
  mkdir shared
  "$PARLANCE" html new.parlance --no-source -o - | page_tables - >shared/page
  for format in pprof folded speedscope callgrind sarif; do
    "$PARLANCE" export new.parlance --to $format -o - 2>"$ERR" | gzip -dcf >shared/$format
  done
  expect_status 0 "$PARLANCE" diff old.parlance "$PWD/new.parlance" -o shared/diff.html
  expect_status 0 "$PARLANCE" graph new.parlance -o shared/graph.dot
  expect_status 0 "$PARLANCE" scale new.parlance new.parlance --sizes 1,2 -o shared/scale.html
  expect_no_match 'patient|node17|alice|bob' <(cat shared/*)
  expect_match '"~/src/.*flux.c"' shared/page
  expect_match 'solver \(old\)' shared/diff.html
  expect_match '^fl=.* \.\./src/.*flux.c$' <(env -C "$HOME/build" "$PARLANCE" export "$PWD/new.parlance" --to callgrind -o - 2>"$ERR")
}

run_tests
