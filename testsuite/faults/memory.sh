#!/usr/bin/env bash
# Each of the runtime's requests for memory or disk fails in turn: alone, and with all after it.
source "$(dirname "$0")/subject.sh"

# Static, so that the runtime does not join it.
gcc -O1 -static -o refuse "$HERE/programs/refuse.c"
capture ./refuse 0 0 /bin/true
((STATUS != 77)) || skip "ptrace is forbidden here"

# Figures are whole, or else a note says why not and none claims to be exact.
refuse() {
  rm -f out.parlance
  expect_own_result "$PARLANCE" run -o out.parlance ./refuse "$1" "$2" "$SUBJECT"
  local verdict
  verdict=$(sqlite3 out.parlance "SELECT CASE
    WHEN (SELECT bytes_written FROM arrays WHERE name = 'values') = $WRITTEN_BYTES THEN 'sound'
    WHEN NOT EXISTS (SELECT * FROM notes WHERE kind IN ('losses', 'damaged', 'no-process'))
      THEN 'a silent loss'
    WHEN EXISTS (SELECT * FROM arrays WHERE name = 'values' AND exact) THEN 'wrongly exact'
    ELSE 'sound' END")
  [[ $verdict == sound ]] || fail "$verdict when requests $1 to $2 fail: $(cat "$ERR")"
}

refuse 0 0
count=$(cat requests)
((count > 15)) || fail "only $count requests were seen"
for ((request = 1; request <= count; request++)); do
  refuse $request $request
  if ((request % 8 == 0)); then refuse $request 1000000; fi
done
