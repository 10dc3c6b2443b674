# shellcheck shell=bash
# Times the HTML report of a profile with 100,000 source lines, 5,000 arrays and 256 threads.

source "$ROOT/testsuite/viewer/fixture.sh"

bench_page() {
  local folder=$WORK/page start=0
  command -v chromium >/dev/null || fail "chromium is missing; ./dev bench installs it"
  rm -rf "$folder"
  mkdir -p "$folder"
  make_profile "$folder/large.parlance" "$(cat "$ROOT/benchmarks/large-profile.sql")"
  start=$SECONDS
  "$PARLANCE" html "$folder/large.parlance" -o "$folder/large.html" 2>"$folder/log" ||
    fail "$(cat "$folder/log")"
  echo "the page takes $((SECONDS - start)) s to write"
  CHROMIUM=$(command -v chromium) node "$ROOT/benchmarks/page.js" "$folder/large.html"
}
