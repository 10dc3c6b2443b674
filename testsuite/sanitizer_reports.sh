#!/usr/bin/env bash
# sanitizer_reports.sh FOLDER: prints the reports that show a fault, and fails if there is one. A leak
# is one if ten or more blocks share it, as they would if it came with each row or segment. The tests
# damage DWARF on purpose, and libdwarf then frees a block twice, which the merge must survive.
[[ -d $1 && -r $1 ]] || { echo "cannot read the reports in $1" >&2 && exit 1; }
shopt -s nullglob
status=0
for report in "$1"/*; do
  grep -aqE 'ERROR: AddressSanitizer|runtime error:|CHECK failed|^Direct leak .* in [0-9]{2,} obj' "$report"
  (($? != 1)) || continue
  grep -aqE '#1 .* in dwarf_load_rnglists' "$report" && continue
  head -v -n 60 "$report"
  status=1
done
exit $status
