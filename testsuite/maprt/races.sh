#!/usr/bin/env bash
# races.sh PROGRAM: runs it under ThreadSanitizer, whose older releases cannot start where the kernel
# spreads addresses widely.
source "$(dirname "$0")/../check.sh"

launcher=(setarch -R)
"${launcher[@]}" true 2>/dev/null || launcher=()
capture "${launcher[@]}" "$1"
cat "$OUT" "$ERR"
! grep -q 'FATAL: ThreadSanitizer: unexpected memory mapping' "$ERR" ||
  skip "ThreadSanitizer cannot start here"
expect_equal 0 "$STATUS"
