#!/usr/bin/env bash
# Verbs, metrics and thresholds are defined in nvmodel/definitions and nowhere else, and reach all
# that ask for them.
# shellcheck disable=SC2016 # Definitions start with a dollar.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

DEFINITIONS=$ROOT/nvmodel/definitions
VERBS=$(grep -oP '^  VERB\(\w+, "\K[^"]+' "$DEFINITIONS/verbs.h" | paste -sd'|')
METRICS=$(grep -oP '^  METRIC\(\K\w+' "$DEFINITIONS/metrics.h" | grep -vx bytes)
NUMBERS=$(grep -oP 'NAMED\(\K[A-Z_]+(?<!_VERBS)(?=\))' "$DEFINITIONS/expansion.c" | paste -sd'|')

# expect_nowhere REGEX EXAMPLE: the product has no match outside the definitions. The example has
# one, which shows that the check can fail.
expect_nowhere() {
  grep -Pzq -- "$1" <<<"$2" || fail "'$1' misses its own example"
  capture grep -rPzl --exclude-dir=definitions -- "$1" "$ROOT"/{nvmodel,viewer,cli}
  [[ $STATUS == 1 ]] || fail "something like \"$2\" is in: $(cat "$OUT" "$ERR")"
}

test_no_query_lists_verbs() {
  expect_nowhere "(IN\s*\(|\\\$verbs:)[^()]*'($VERBS)',[\s\"]*'($VERBS)'" \
    "name IN ('sends',"$'\n'" 'receives')"
  expect_nowhere "\(('($VERBS)', '[^']*'\),[\s\"]*\(){2}" "VALUES ('idles', 'a'), ('sleeps', 'a'), ("
  expect_nowhere "(LIKE|GLOB) '(waits|stalls)" "verb LIKE 'waits%'"
}

test_no_code_tells_verbs_by_name() {
  expect_nowhere "\b($VERBS)\|($VERBS)\b" '/^(reads|writes)$/'
  expect_nowhere "verb[\w.>-]*(,| ===?| !==?) \"($VERBS)\"[^;]*(\|\||&&)[^;]*verb[^;]*\"($VERBS)\"" \
    'verb === "sends" || verb === "receives"'
}

test_no_view_says_when_a_metric_is_measured() {
  expect_nowhere '\* m\.(time|stalls|waits|messages|bytes|faults)\b' 't.seconds * m.time'
}

test_no_number_is_defined_again() {
  expect_nowhere "(define \w*($NUMBERS)\b|($NUMBERS) = \d)" 'const FEW_SAMPLES = 10;'
}

test_each_metric_can_be_asked_for() {
  make_profile events.parlance "$(cat "$ROOT/testsuite/viewer/events.sql")"
  [[ $METRICS == *iterations* ]] || fail "the list of metrics was not read"
  for metric in $METRICS; do
    [[ $metric != events ]] || continue # Each is asked for by its own name.
    total=$(sqlite3 events.parlance "SELECT total($metric) FROM metrics")
    expect_json "(.value // 0) - $total | fabs < 1e-9" \
      "$PARLANCE" ask events.parlance "$metric" --format json
  done
}

test_the_manual_names_them_all() {
  for metric in $METRICS; do expect_match "\`$metric\`" "$ROOT/docs/questions.md"; done
  while read -r verb; do expect_match "\`$verb\`" "$ROOT/docs/model.md"; done <<<"${VERBS//|/$'\n'}"
  grep -oP 'NAMED\(\K[A-Z_]+' "$DEFINITIONS/expansion.c" >names
  while read -r name; do expect_match "\`\\\$$name\`" "$ROOT/docs/rules.md"; done <names
}

test_a_stored_view_needs_nothing_of_ours() {
  expect_status 0 "$PARLANCE" run -o new true
  sqlite3 new "SELECT printf('SELECT * FROM %s;', name) FROM sqlite_schema WHERE type = 'view'" >all
  expect_match 'FROM metrics;' all
  expect_status 0 sqlite3 -bail -readonly new '.read all'
}

test_a_misspelt_name_fails_the_build() {
  local expand=${PARLANCE%/bin/*}/expand-sql
  echo 'SELECT $FEW_SAMPLES WHERE name IN ($FILE_VERBS)' >good.sql
  expect_status 0 "$expand" good.sql out.sql
  expect_equal "SELECT 10 WHERE name IN ('reads file', 'writes file')" "$(cat out.sql)"
  echo 'SELECT $FEW_SAMPLE' >bad.sql
  expect_refusal 'bad.sql: .* has no \$FEW_SAMPLE$' "$expand" bad.sql out.sql
}

run_tests
