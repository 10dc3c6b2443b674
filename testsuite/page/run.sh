#!/usr/bin/env bash
# run.sh [TEST.js...]: writes the fixture pages, and drives them in headless Chromium.
tests=()
for file; do tests+=("$(realpath "$file")"); done
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

CHROMIUM=${CHROMIUM:-$(command -v chromium)}
((${#tests[@]})) || tests=("$HERE"/*.test.js)

# page NAME [OPTION...]: from NAME.parlance.
page() { expect_status 0 "$PARLANCE" html "$1.parlance" -o "$1.html" "${@:2}"; }

make_profile solver.parlance
make_profile events.parlance "$(cat "$ROOT/testsuite/viewer/events.sql")
  UPDATE file SET text = text || printf('%.60c', char(10)) WHERE id = 1"
make_profile odd.parlance "$(cat "$HERE/odd.sql")"
make_profile ranks.parlance "$(cat "$HERE/ranks.sql")"
make_profile unnamed.parlance "$(cat "$HERE/unnamed.sql")"
make_profile unmeasured.parlance "INSERT INTO note VALUES (1, 'no-waits', 'Waits were not seen.');
  UPDATE launch SET stalls_measured = 0"
make_profile kernel.parlance "INSERT INTO kernel_cost VALUES
  (1, 3, 4, NULL, 2, 'page fault', 'handle_mm_fault;clear_page', 'clear_page', 2, 500),
  (1, 3, 4, NULL, 2, 'page fault', 'handle_mm_fault', 'handle_mm_fault', 1, 250)"
cp solver.parlance shared.parlance
gzip -dc "$ROOT/testsuite/formats/1.parlance.gz" >old.parlance
gzip -dc "$ROOT/testsuite/formats/4.parlance.gz" >released.parlance
expect_status 0 "$PARLANCE" run -o empty.parlance true
cp "$ROOT"/examples/seep/{*.c,*.h} .
"$PARLANCE" gcc -O2 -fopenmp ./*.c -o seep -lm
expect_status 0 "$PARLANCE" run -o real.parlance ./seep 6 200000
make_profile traced.parlance "$(cat "$HERE/traced.sql")"
page traced
for name in solver events ranks odd unnamed unmeasured kernel old released empty real; do page $name; done
page shared --no-source
make_profile long.parlance "$(cat "$HERE/long.sql")"
page long
make_profile spread.parlance "$(cat "$HERE"/{long,spread}.sql)"
page spread
expect_status 0 env PATH="$PWD" "$PARLANCE" html solver.parlance -o undrawn.html # no Graphviz

# In one process, so that all share one browser.
printf 'import "%s";\n' "${tests[@]}" >all.mjs
CHROMIUM=$CHROMIUM PAGES=$PWD node all.mjs
