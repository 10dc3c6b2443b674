#!/usr/bin/env bash
# Each format of stacks is read back by its own tool, which must arrive at the profile's figures.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

METRICS=(seconds stall_seconds wait_seconds bytes_read bytes_written page_faults)
NAMES=(time stall wait read written faults)
SPEEDSCOPE=$ROOT/node_modules/speedscope/dist/release

make_profile solver.parlance
make_profile events.parlance "$(cat "$ROOT/testsuite/viewer/events.sql")"
make_profile odd.parlance "$(cat "$HERE/odd.sql")"
make_profile plain.parlance "UPDATE launch SET counted = 0; DELETE FROM cost WHERE verb IN (4, 5, 6)"
gzip -dc "$ROOT/testsuite/formats/2.parlance.gz" >real.parlance
expect_status 0 "$PARLANCE" run -o empty.parlance true

for name in solver events odd plain real empty; do
  for format in pprof folded speedscope callgrind; do
    expect_status 0 "$PARLANCE" export "$name.parlance" --to $format
  done
done
MADE=$PWD

# ours NAME METRIC [CONDITION]: a total in nanoseconds, bytes or faults.
ours() {
  sqlite3 "$MADE/$1.parlance" "SELECT CAST(round(total($2) * iif('$2' GLOB '*seconds', 1e9, 1))
    AS INTEGER) FROM metrics WHERE ${3:-1}"
}

pprof() { go tool pprof "$@" 2>"$ERR"; }

# pprof_total NAME TYPE [OPTION...]: of what the options leave.
pprof_total() {
  pprof -top -nodefraction=0 -unit="$([[ $2 =~ time|stall|wait ]] && echo ns || echo B)" \
    -sample_index="$2" "${@:3}" "$MADE/$1.pb.gz" |
    sed -nE 's/^Showing nodes accounting for ([0-9]+).*/\1/p'
}

test_pprof_has_our_totals() {
  for i in "${!METRICS[@]}"; do
    expect_equal "$(ours real "${METRICS[i]}")" "$(pprof_total real "${NAMES[i]}")"
  done
  for name in events odd plain empty; do
    expect_equal "$(ours $name seconds)" "$(pprof_total $name time)"
  done
}

test_pprof_has_frames_lines_and_labels() {
  pprof -top -lines "$MADE/solver.pb.gz" >top
  expect_match '^ +6s .* \[mesh.field\] /src/flux.c:4$' top
  expect_match ' 7.50s +75.00% +parallel for at flux.c:2 /src/flux.c:3$' top
  expect_match 'Bytes are not exact for cell' <(pprof -comments "$MADE/solver.pb.gz")
  expect_equal 1480000000 "$(pprof_total solver time -tagfocus=array=weight)"
  expect_equal 5000000000 "$(pprof_total solver time -tagfocus=thread=^0$)"
  expect_equal $((1 << 30)) "$(pprof_total solver read -tagfocus=count=estimate)"
  expect_equal "$(ours events seconds 'thread = 3')" "$(pprof_total events time -tagfocus=rank=^1$)"
  expect_match ' Grid::operator\(\)$' <(pprof -top "$MADE/events.pb.gz")
  expect_match '^time/nanoseconds\[dflt\] stall/nanoseconds wait/nanoseconds$' \
    <(pprof -raw "$MADE/plain.pb.gz")
}

test_folded_stacks_end_in_arrays() {
  diff - <(sort "$MADE/solver.folded") <<'END'
flux 2500000000
flux;parallel for at flux.c:2;for at flux.c:3;[cell] 20000000
flux;parallel for at flux.c:2;for at flux.c:3;[mesh.field] 6000000000
flux;parallel for at flux.c:2;for at flux.c:3;[weight] 1480000000
END
  expect_match '^warm up \(phase\);evaluates smooth \(script\);Grid::pack<int>;' "$MADE/events.folded"
  expect_equal '1 4 4 4' "$(awk -F';' '{ print NF }' "$MADE/odd.folded" | sort | xargs)"
  iconv -f UTF-8 -t UTF-8 "$MADE/odd.folded" >/dev/null
}

test_estimates_are_marked() {
  expect_status 0 "$PARLANCE" export "$MADE/solver.parlance" --to folded --metric bytes_read -o -
  expect_match ';\[cell\] \(estimate\) 1073741824$' "$OUT"
  expect_match ';\[weight\] 3221225472$' "$OUT"
  expect_match 'Bytes are not exact for cell' "$ERR"
  expect_refusal 'did not measure bytes_read; build' \
    "$PARLANCE" export "$MADE/plain.parlance" --to folded --metric bytes_read
  expect_match '^desc: Note: Not measured, and so left out: bytes, page faults' "$MADE/plain.callgrind"
}

test_waits_that_were_not_measured_are_left_out() {
  for kind in no-waits no-messages; do
    make_profile $kind.parlance "INSERT INTO note VALUES (1, '$kind', 'Waits were not seen.')"
    expect_status 0 "$PARLANCE" export $kind.parlance --to callgrind -o -
    expect_match '^events: time_ns stall_ns read_bytes written_bytes$' "$OUT"
    expect_match 'Not measured, and so left out: waits, page faults' "$ERR"
    expect_refusal 'did not measure wait_seconds' \
      "$PARLANCE" export $kind.parlance --to folded --metric wait_seconds
  done
}

test_two_loops_on_one_line_stay_apart() {
  make_profile nest.parlance "
    INSERT INTO noun (id, kind, name, file, line, counts_entries, counts_iterations)
    VALUES (7, 'loop', 'for', 2, 3, 0, 0);
    INSERT INTO sas (id, parent, scope) VALUES (4, 3, 7); UPDATE cost SET sas = 4 WHERE array = 5"
  expect_status 0 "$PARLANCE" export nest.parlance --to folded -o -
  expect_match ';for at flux.c:3;for at flux.c:3 \(2\);\[weight\] ' "$OUT"
}

# annotate NAME [OPTION...]: without shares and commas.
annotate() {
  callgrind_annotate --threshold=100 --show-percs=no "${@:2}" "$MADE/$1.callgrind" >annotated 2>"$ERR"
  [[ ! -s $ERR ]] || fail "$(cat "$ERR")"
  tr -d , <annotated | tr -s ' ' | sed 's/^ //'
}

test_callgrind_has_our_totals() {
  for name in events odd plain real; do
    annotate $name --auto=no >listing
    expect_match "^$(ours $name seconds) $(ours $name stall_seconds) .*PROGRAM TOTALS" listing
    expect_equal "$(ours $name seconds)" \
      "$(awk '/file:function/ { on = 1 } on { sum += $1 } END { printf "%.0f", sum }' listing)"
  done
  expect_match "^$(for m in "${METRICS[@]}"; do ours real "$m"; done | xargs) PROGRAM" listing
  annotate empty >/dev/null
}

test_callgrind_has_calls_and_lines() {
  mkdir src
  sqlite3 "$MADE/solver.parlance" "SELECT text FROM file WHERE id = 2" >src/flux.c
  annotate solver --inclusive=yes --include=. >listing
  expect_match '^10000000000 .*flux.c:flux$' listing
  expect_match '^7500000000 .*flux.c:for at flux.c:3$' listing
  expect_match '^6000000000 5000000000 1000000000 2684354560 .*:\[mesh.field\]$' listing
  expect_match '^7500000000 .* sum \+= weight' listing
  expect_match '=> .*for at flux.c:3 \(7x\)' listing
}

test_speedscope_fits_its_schema() {
  node "$HERE/validate.js" "$SPEEDSCOPE/file-format-schema.json" "$MADE"/*.speedscope.json
}

# Speedscope saves each profile as a timeline, which ends at the sum of what it read.
totals_seen() { jq -c '[.profiles[].endValue]' "$1.seen"; }

test_speedscope_has_our_totals() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium)}
  cp "$MADE"/{real,odd}.{folded,speedscope.json} .
  CHROMIUM=$CHROMIUM node "$HERE/speedscope.js" ./*
  expect_equal "[$(ours real seconds)]" "$(totals_seen real.folded)"
  expect_equal '[10000000000]' "$(totals_seen odd.folded)"
  expect_equal "[10000000000,5020000000,1000000000,$((13 << 29)),5000000000,5000000000]" \
    "$(totals_seen odd.speedscope.json)"
  expect_equal "$(for m in "${METRICS[@]}"; do ours real "$m"; done | jq -sc .)" \
    "$(totals_seen real.speedscope.json | jq -c '.[:6]')"
  expect_json 'any(.shared.frames[]; .name == "[cell] (estimate)")' cat odd.speedscope.json.seen
}

run_tests
