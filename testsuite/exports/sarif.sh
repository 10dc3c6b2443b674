#!/usr/bin/env bash
# The findings as SARIF: they fit the official schema, and are those of `parlance diagnose`.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

SCHEMA=$ROOT/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json

# sarif_of NAME [SQL]: writes NAME.sarif from the fixture.
sarif_of() {
  make_profile "$1.parlance" "${2:-}"
  expect_status 0 "$PARLANCE" export "$1.parlance" --to sarif
}

# expect_result FILTER NAME: it is true of the worst finding.
expect_result() { expect_json ".runs[0].results[0] | $1" cat "$2.sarif"; }

test_it_fits_the_schema() {
  sarif_of solver
  sarif_of odd "$(cat "$HERE/odd.sql")"
  sarif_of events "$(cat "$ROOT/testsuite/viewer/events.sql")"
  gzip -dc "$ROOT/testsuite/formats/1.parlance.gz" >real.parlance
  expect_status 0 "$PARLANCE" run -o empty.parlance true
  for name in real empty; do expect_status 0 "$PARLANCE" export $name.parlance --to sarif; done
  node "$HERE/validate.js" "$SCHEMA" ./*.sarif
  expect_json '.runs[0].results == []' cat empty.sarif
  expect_result '.locations[0].physicalLocation.artifactLocation.uri
    == "file:///src/a%20b%23%3F%25%0A%FF.c" and (.message.text | contains("w{{0}}\\](x)"))' odd
  jq '.runs[0].results[0].level = "grave"' solver.sarif >wrong.json
  expect_status 1 node "$HERE/validate.js" "$SCHEMA" wrong.json
}

test_it_has_the_findings() {
  gzip -dc "$ROOT/testsuite/formats/2.parlance.gz" >real.parlance
  "$PARLANCE" diagnose real.parlance --format json >findings.json
  expect_json '.rows | length > 1' cat findings.json
  expect_status 0 "$PARLANCE" export real.parlance --to sarif
  diff <(jq -c '.rows[] | [.property, .property, (.severity * 1e6 | round), .advice]' findings.json) \
    <(jq -c '.runs[0] | .tool.driver.rules as $rules | .results[] | [.ruleId, $rules[.ruleIndex].id,
      (.properties.severity * 1e6 | round), .properties.advice]' real.sarif)
}

test_paths_are_relative_to_the_checkout() {
  mkdir -p .git build
  local top=$PWD
  cd build
  sarif_of solver "UPDATE file SET path = '$top' || path"
  expect_result '.level == "error" and .locations[0].physicalLocation.artifactLocation
    == {uri: "src/flux.c", uriBaseId: "SRCROOT"}' solver
  expect_json ".runs[0].originalUriBaseIds.SRCROOT.uri == \"file://$top/\"" cat solver.sarif
}

fingerprints() { jq -c '[.runs[0].results[].partialFingerprints[]] | sort' "$1.sarif"; }

test_fingerprints_outlast_edits() {
  sarif_of before
  sarif_of moved "UPDATE file SET path = '/other' || path, text = char(10, 32) || text;
    UPDATE noun SET line = line + 1; UPDATE cost SET line = line + 1, seconds = seconds * 0.98"
  sarif_of other "UPDATE noun SET name = 'mesh.other' WHERE id = 4"
  expect_equal "$(fingerprints before)" "$(fingerprints moved)"
  [[ $(fingerprints before) != "$(fingerprints other)" ]] || fail "two arrays have one fingerprint"
}

test_it_takes_the_users_rules() {
  mkdir rules
  make_profile solver.parlance
  sed 's/^title:.*/title: Ours/' "$ROOT/nvmodel/rules/memory/irregular-access.rule" >rules/irregular-access.rule
  expect_json 'any(.runs[0].tool.driver.rules[]; .shortDescription.text == "Ours")' \
    "$PARLANCE" export --to sarif --rules rules -o -
}

run_tests
