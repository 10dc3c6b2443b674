#!/usr/bin/env bash
# Everything works as in a container: for an ordinary user, with no HOME and with perf denied.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

prefix=$SCRATCH/prefix
mkdir -p "$prefix/bin" "$prefix/lib"
cp "$PARLANCE" "$prefix/bin/parlance"
cp -r "$(dirname "$(realpath "$PARLANCE")")/../lib/parlance" "$prefix/lib"
gcc -DPERF "$HERE/../faults/programs/deny.c" -o "$prefix/bin/deny-perf"
cp "$HERE"/programs/{pages,churn}.c .
chmod -R a+rX "$SCRATCH"
chmod a+w .

drop=()
((EUID != 0)) || drop=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
confined() {
  "${drop[@]}" env -i "PATH=$prefix/bin:/usr/bin:/bin" OMP_NUM_THREADS=2 \
    "ASAN_OPTIONS=${ASAN_OPTIONS:-}" "$prefix/bin/deny-perf" "$@"
}
need setpriv
"${drop[@]}" true || skip "root cannot become another user here"
capture confined id -u
((STATUS != 77)) || skip "the kernel does not let a process filter its system calls"
expect_match '^[1-9]' "$OUT"

expect_status 0 confined parlance gcc -O2 -fopenmp pages.c -o pages
expect_empty "$(cat "$ERR")"
expect_status 0 confined parlance run ./pages
expect_equal 8388608 "$(cat "$OUT")"
expect_match '^field +pages.c:10 .* 128 MiB' "$ERR"

expect_json '.rows[0] | .name == "field" and .exact and .seconds > 0
  and .bytes_written == 134217728 and .bytes_read == 134217728
  and .page_faults > 0.8 * 32768 and .page_faults < 1.2 * 32768' \
  confined parlance report --format json
expect_json '.exact == false and .value > 0' confined parlance ask 'page_faults of field' --format json
expect_output '^page faults: ~[0-9]' confined parlance array field
expect_output '^field +faults .* ~[0-9.]+( k)?$' confined parlance report --level machine
expect_output '~[0-9.]+( k)? page faults' confined parlance graph --noun field -o -
expect_status 0 confined parlance html
expect_match 'Fills 32768 fresh pages' <(page_tables pages.html)

confined parlance gcc -O1 churn.c -o churn
expect_status 0 confined parlance run ./churn
expect_json 'any(.rows[]; .property == "allocation-churn" and .array == "scratch"
  and (.evidence | test("in ~[0-9.]+ k page faults")))' confined parlance diagnose --format json

expect_status 0 confined parlance build gcc -c pages.c
expect_json '[.rows[].instrumented] == [true]' confined parlance map pages.o --format json
expect_json '.rows[] | select(.name == "perf events") | .status == "missing"
  and (.cost | test("estimates"))' confined env PATH="$prefix/bin" parlance doctor --format json
