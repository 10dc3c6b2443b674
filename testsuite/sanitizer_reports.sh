#!/usr/bin/env bash
# sanitizer_reports.sh FOLDER: prints the reports that show a fault, and fails if there is one. A leak
# is one if ten or more blocks share it, as they would if it came with each row or segment. The tests
# damage DWARF on purpose, and libdwarf then frees a block twice, which the merge must survive.
grep -rlZE 'ERROR: AddressSanitizer|runtime error:|CHECK failed|^Direct leak .* in [0-9]{2,} obj' "$1" |
  { xargs -0r grep -LZE '#1 .* in dwarf_load_rnglists' || true; } |
  xargs -0r head -v -n 60 | (! grep '')
