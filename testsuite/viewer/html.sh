#!/usr/bin/env bash
# `parlance html`. What the page does in a browser is checked where Chromium is installed.
source "$(dirname "$0")/../check.sh"
source "$HERE/fixture.sh"

ODD="UPDATE file SET text = text || '</script><!--<b id=\"odd\">' || CAST(x'ff' AS TEXT);
     UPDATE noun SET name = '<b id=\"odd\">''' WHERE id = 5"

page_data() { sed -n '/<script id="profile"/,/<\/script>/{s/<[^>]*>//g; p}' "$1"; }

test_the_page_holds_the_profile() {
  make_profile solver.parlance
  expect_status 0 "$PARLANCE" html solver.parlance -o out.html
  expect_json '.arrays[0].name == "mesh.field" and (.sources | length) == 2 and
    any(.lines[]; .line == 4 and .seconds == 7.5) and .line_arrays[0].array == "mesh.field"' \
    page_data out.html
  expect_no_match '(src|href)=|url\(|https?:' out.html
}

test_default_names() {
  make_profile solver.parlance
  expect_status 0 "$PARLANCE" html
  "$PARLANCE" html -o - | cmp - solver.html
}

test_source_stays_text() {
  make_profile odd.parlance "$ODD"
  expect_status 0 "$PARLANCE" html
  expect_equal 2 "$(grep -o '</script' odd.html | wc -l)"
  iconv -f UTF-8 -t UTF-8 odd.html >/dev/null
  expect_json '.sources[0].text | endswith("</script><!--<b id=\"odd\">\ufffd")' page_data odd.html
}

test_in_a_browser() {
  command -v chromium >/dev/null || skip "no chromium"
  make_profile odd.parlance "$ODD"
  expect_status 0 "$PARLANCE" html
  # The sandbox does not start as root or in a container, and the page is our own.
  expect_status 0 chromium --headless --no-sandbox --disable-background-networking \
    --user-data-dir="$PWD/browser" --dump-dom "file://$PWD/odd.html"
  expect_match '>mesh.field</button>.*>256 MiB<.*>60 %<.*>irregular<' "$OUT"
  expect_match '>75 %<.*mesh.field\[cell\[i\]\];</td><td class="touched"><button[^>]*>mesh.field<' "$OUT"
  expect_match '&lt;/script&gt;&lt;!--&lt;b id="odd"&gt;' "$OUT"
  expect_match '>Coverage: 75 % named arrays' "$OUT"
  expect_no_match '<b id=' "$OUT"
}

test_unwritable_output() {
  make_profile solver.parlance
  expect_refusal "cannot write 'no/out.html'.*-o" "$PARLANCE" html -o no/out.html
  expect_refusal "cannot write '/dev/full'" "$PARLANCE" html -o /dev/full
}

test_nothing_is_lost() {
  make_profile solver.parlance
  expect_refusal "it is a profile" "$PARLANCE" html -o solver.parlance
  echo earlier >solver.html
  sqlite3 solver.parlance 'DROP TABLE array_total'
  expect_refusal "damaged" "$PARLANCE" html
  expect_equal earlier "$(cat solver.html)"
}

run_tests
