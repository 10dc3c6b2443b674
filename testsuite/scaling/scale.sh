#!/usr/bin/env bash
# parlance scale, on made-up profiles of a known law and on one short real program.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

# law NAME THREADS SIZE [CORES [SQL]]
law() {
  make_profile "$1.parlance" "CREATE TEMP TABLE given AS SELECT $2 AS p, $3 AS n, ${4:-64} AS cores;
    $(cat "$HERE/law.sql"); ${5:-}"
}

# shellcheck disable=SC2016 # These are jq's variables.
PRELUDE='def near($x): (. / $x - 1 | fabs) < 0.01;
  def law: .threads as $p | .size as $n | 0.5 * $n + 8 * $n * $n / $p + 4 * $n / $p * (2 - 1 / $p)
    + 4 * $n / ([$p, 2] | min) + 0.1 * ($p | log2);
  def lawful($count): [.rows[] | select(.kind == "predicted")] | length == $count
    and all(law as $t | (.seconds | near($t)) and $t - .low_seconds > 0 and $t < .high_seconds);'

expect_scale() { expect_json "$PRELUDE $1" "$PARLANCE" scale --format json "${@:2}"; }

test_threads_follow_the_law() {
  for p in 1 2 4; do law t$p $p 1; done
  expect_scale 'lawful(3) and (.rows[1] | (.speedup | near(16.5 / 9.6)) and .efficiency == .speedup / 2)' \
    t?.parlance --predict-threads 8,16,64
  expect_scale '[.rows[] | select(.why) | [.line, .why]]
    == [[30, "bandwidth"], [20, "imbalance"], [null, "serial part"], [40, "synchronisation"]]' \
    t?.parlance --view constructs
  expect_scale '[.rows[] | [.name, .why]]
    == [["mesh.field", "bandwidth"], ["weight", "imbalance"], ["cell", "serial part"]]' \
    t?.parlance --view arrays
  expect_output '^predicted +16 +~3.88 s' "$PARLANCE" scale t?.parlance --predict-threads 16 -o plot.svg
  expect_match '^Speed-up by threads' "$OUT"
  python3 -c 'import xml.dom.minidom as x; assert len(x.parse("plot.svg").getElementsByTagName("circle")) == 4'
  expect_output '^measured,1,4,6.45,' "$PARLANCE" scale t?.parlance --format csv
  expect_refusal 'too few runs.*--sizes' "$PARLANCE" scale t?.parlance --predict-size 8
  expect_refusal 'too few runs.*--threads 1,2,4' "$PARLANCE" scale t1.parlance

  law crowded 8 1 4 'UPDATE launch SET seconds = 99; UPDATE cost SET seconds = 9 * seconds'
  expect_scale 'lawful(1) and .rows[3].kind == "oversubscribed" and .notes[0].kind == "oversubscribed"' \
    t?.parlance crowded.parlance --predict-threads 16
  expect_refusal 'more threads than processors' "$PARLANCE" scale t1.parlance crowded.parlance
}

test_each_nest_grows_by_its_own_count() {
  law a 1 1; law b 1 2; law c 2 2; law d 4 2
  expect_scale 'lawful(2)' ./?.parlance --sizes 1,2,2,2 --predict-size 16 --predict-threads 4,16
  expect_scale '[.rows[] | select(.line == 10 or .line == 20) | .size_power * 100 | round] == [100, 200]' \
    ./?.parlance --sizes 1,2,2,2 --view constructs
  expect_scale '(.rows[1].size | near(8.02 / 3.01)) and .notes[0].kind == "sizes"' a.parlance b.parlance
  expect_refusal 'one size for each' "$PARLANCE" scale ./?.parlance --sizes 1,2
}

test_data_that_leaves_the_cache_is_slower() {
  for n in 1 2; do law s$n 1 $n 64 "UPDATE array SET size_bytes = $n << 23"; done
  expect_scale '(.rows[-1] | .seconds > law + 40) and any(.notes[]; .kind == "leaves-cache") == false' \
    s?.parlance --sizes 1,2 --predict-size 64
  expect_scale 'any(.notes[]; .kind == "leaves-cache" and (.text | test("flux.c:30 grow to 36 MiB")))' \
    s?.parlance --sizes 1,2 --predict-size 4.5
  sqlite3 s2.parlance "UPDATE cost SET pattern = 'irregular' WHERE verb = 2"
  expect_scale '.rows[-1] | .seconds - law | near(2 * 4 * 64)' s?.parlance --sizes 1,2 --predict-size 64
}

test_names_stay_text() {
  for p in 1 2; do law t$p $p 1 64 "UPDATE noun SET name = '<b>' || x'ff1b' WHERE id = 5"; done
  expect_status 0 "$PARLANCE" scale t?.parlance -o page.html
  expect_match '&lt;b&gt;' page.html
  expect_no_match $'<b>|\e' page.html
}

test_bad_input() {
  law a 1 1
  law other 2 1 64 "UPDATE noun SET name = name || 'x'"
  expect_refusal 'different programs' "$PARLANCE" scale a.parlance other.parlance
  expect_status 0 "$PARLANCE" run -o empty.parlance true
  expect_refusal 'too short|too few' "$PARLANCE" scale empty.parlance empty.parlance
  expect_refusal 'cannot read' "$PARLANCE" scale a.parlance missing.parlance
  expect_refusal 'whole numbers' "$PARLANCE" scale --threads 1,x -- true
  expect_refusal 'too few runs' "$PARLANCE" scale --threads 2 -- true
  expect_refusal 'needs \{size\}' "$PARLANCE" scale --sizes 1,2 -- true
  expect_status 1 "$PARLANCE" scale --threads 1,2 -- false
  expect_match 'status 1.*false-scale-1/run-t1.log' "$ERR"
}

test_a_real_program() {
  "$PARLANCE" gcc -O1 -fopenmp "$ROOT/benchmarks/programs/stencil.c" -o stencil
  expect_scale '[.rows[] | [.size, .threads]] == [[100, 1], [100, 2], [200, 1], [200, 2]]' \
    --threads 1,2 --sizes 100,200 -- ./stencil '{size}' 64
  expect_scale '.rows[1].size | near(2)' stencil-scale-1/*-t1.parlance
}

run_tests
