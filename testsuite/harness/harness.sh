#!/usr/bin/env bash
# Each check of check.sh fails when it should, and each skip is listed. This script does not source
# check.sh, so that a fault there cannot make it pass.
# shellcheck disable=SC2016,SC2317 # The scripts expand their own variables, and `ends` calls functions.
set -euo pipefail
SUITE=$(realpath "$(dirname "$0")/..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
wrong=0

# ends STATUS REGEX COMMAND...
ends() {
  local status=0
  "${@:3}" &>said || status=$?
  [[ $status == "$1" && $(<said) =~ $2 ]] && return
  echo "wanted $1 and '$2' from ${*:3}; saw $status and: $(<said)"
  wrong=1
}

script() {
  printf '%s\n' "source '$SUITE/check.sh'" "$@" >script.sh
  bash script.sh
}

# Each runs its code as a whole script, and as a test function.
both() { ends "$1" "$2" script "$3" && ends "$1" "$2" script "test_it() { $3; }" run_tests; }
passes() { both 0 '' "$1"; }
fails() { both 1 "FAIL: .*$1" "$2"; }

passes 'expect_status 1 false; expect_equal a a; expect_empty ""; need sh; eventually true'
fails 'script.sh:2: .*status 1, not 0' 'expect_status 0 false'
fails "wanted 'a', saw 'b'" 'expect_equal a b'
fails 'nothing is wanted' 'expect_equal "$(true)" "$(true)"'
fails 'wanted nothing' 'expect_empty a'
fails 'absent-tool is missing' 'need sh absent-tool'
fails 'never true' 'PATIENCE=0 eventually false'

passes 'expect_listing ""; touch a .b; expect_listing ".b a"'
fails 'saw .*[.]b' 'touch .b; expect_listing ""'
fails 'status 1 0 0' 'expect_listing "" absent'

passes 'echo a >text; expect_match ^a text; expect_no_match b text; expect_match ^1$ <(seq 99999)'
fails 'nothing matches .* in: a' 'expect_match b <(echo a)'
fails "'a' matches" 'echo a | expect_no_match a -'
for check in expect_match expect_no_match; do
  fails 'cannot read absent' "$check a absent"
  fails 'no regular expression' "$check '(' <(echo a)"
  fails 'no regular expression' "$check '' <(echo a)"
done

fails 'nothing matches' 'expect_output a echo a; expect_output a echo b'
fails 'status 1, not 0' 'expect_output a sh -c "echo a; exit 1"'
passes 'expect_refusal ^no sh -c "echo no >&2; exit 2"'
fails 'status 0 is no refusal' 'expect_refusal no sh -c "echo no >&2"'
fails 'status 137 is no refusal' 'expect_refusal no sh -c "echo no >&2; exit 137"'
fails 'not one line' 'expect_refusal no sh -c "echo; echo no >&2; exit 1"'
fails 'not one line' 'expect_refusal no sh -c "echo no >&2; echo >&2; exit 1"'
fails 'nothing matches' 'expect_refusal yes sh -c "echo no >&2; exit 1"'

passes 'expect_json "def big: . > 0; (.[] | big), all(big), all(.[]; big), all # A comment." echo [1,2]'
fails 'status 1, not 0' 'expect_json true sh -c "echo 1; exit 1"'
for filter in '.[] > 1' '.[] < 2' empty '.[0]' 'all(. > 1)' 'true, error("no")' '(' '[] | all' \
  '[] | all(true)' 'all(empty; true)' 'all(empty; true) | not'; do
  fails 'is not true' "expect_json '$filter' echo [1,2]"
done
for text in '' '1 2' '3 2' '2 nonsense'; do
  fails 'is not true' "expect_json 'select(. < 3) == 2' echo $text"
done
fails 'is not true' 'PARLANCE=true expect_report true'
passes 'prints_json ". == 1" echo 1'
fails 'never true' 'PATIENCE=0 eventually prints_json ". == 2" echo 1'

# Bash itself would lose most of these failures.
for code in 'false' 'false | cat' ': "$(false)"' 'local_value() { local a=$(false); }; local_value' \
  'a=$(false; true)' 'cat <(false)' 'expect_match a <(echo a; sleep 0.1; false)' '{ false; } & wait' \
  'for a in $(false); do :; done' '(fail no) 2>/dev/null || true' 'sh -c "exit 77"'; do
  fails '' "$code; true"
done
passes 'expect_equal y "$(yes | head -1)"; if false; then :; fi; a=$(false || true)'
both 1 '' 'yes | head -1; true'

ends 1 'has no tests' script run_tests
ends 1 'not all tests ran' script 'test_a() { :; }'
ends 1 'not all tests ran' script 'test_a() { :; }' run_tests 'test_b() { :; }'
ends 1 'test_a is defined twice' script 'test_a() { false; }' 'test_a() { :; }' run_tests
ends 1 'FAILED +test_a.ok +test_b' script 'test_a() { false; }' 'test_b() { :; }' run_tests
ends 1 'FAIL: .*false' script ': "$(false)"' 'test_a() { :; }' run_tests
ends 0 '' script 'before_each() { touch a; }' 'test_a() { rm a; }' 'test_b() { rm a; }' run_tests
ends 1 '^second.first.FAIL' script 'at_exit "echo first"' 'at_exit "echo second"' false

both 77 'SKIP: .*no perf' 'skip "no perf"; false'
both 0 'SKIP: .*no perf' 'capture skip_case "no perf"'
both 1 'a reason' 'skip ""'
both 1 '' 'exit 77'
fails false ': "$(false)"; skip "no perf"'
ends 0 'SKIP: test_a: no perf' script 'test_a() { skip "no perf"; }' 'test_b() { :; }' run_tests

# skips_of COMMAND...: as the one test of a run of ctest.
skips_of() {
  echo "add_test(it $(printf '[[%s]] ' "$@"))" >CTestTestfile.cmake
  ctest --quiet || true
  "$SUITE/skips.sh" Testing/Temporary/LastTest.log
}
cat >unit.c <<'END'
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
static void told(void **state) { print_message("SKIP: no perf\n"); skip(); }
static void untold(void **state) { skip(); }
int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(told), cmocka_unit_test(untold)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
END
gcc unit.c -lcmocka -o unit
ends 0 '^Nothing was skipped' skips_of true
ends 0 'it: test_a: no perf$' skips_of bash script.sh
ends 1 'it: told: no perf. +it: untold gives no reason[^:]*$' skips_of ./unit
ends 0 'it: a: no perf$' skips_of node -e 'require("node:test")("a", { skip: "no perf" }, () => {})'
ends 1 'it: a .*gives no reason' skips_of node -e 'require("node:test").skip("a", () => {})'
ends 1 'no test' "$SUITE/skips.sh" /dev/null

ends 1 'cannot read' "$SUITE/sanitizer_reports.sh" reports
mkdir reports
echo 'Direct leak of 72 byte(s) in 9 object(s)' >reports/few
printf '%s\n' 'ERROR: AddressSanitizer' '#1 0x1 in dwarf_load_rnglists' >reports/libdwarf
ends 0 '^$' "$SUITE/sanitizer_reports.sh" reports
for line in 'ERROR: AddressSanitizer' 'a.c:1: runtime error:' 'Direct leak of 80 byte(s) in 10 object(s)'; do
  echo "$line" >reports/fault
  ends 1 'reports/fault' "$SUITE/sanitizer_reports.sh" reports
done

exit $wrong
