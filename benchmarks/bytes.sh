# shellcheck shell=bash disable=SC2154 # study_build sets the variables.
# Sets the bytes that a default run gives each busy array against those of a run with --exact.

bytes_of() {
  local run
  run_once instrumented "$PARLANCE" run --exact -o "$folder/exact.parlance" --
  run_once instrumented "$PARLANCE" run -o "$folder/default.parlance" --
  for run in exact default; do
    "$PARLANCE" report "$folder/$run.parlance" --format json --top all >"$folder/$run.json" || return
  done
  jq -rs -f "$ROOT/benchmarks/tables/bytes.jq" "$folder"/{exact,default}.json >"$folder/arrays" || return
  printf '%s, %s\n' "$name" "$compiler"
  tee -a "$WORK/bytes" <"$folder/arrays" | bytes_table rows
}

bytes_table() { LC_ALL=C awk -F '\t' -v part="$1" -f "$ROOT/benchmarks/tables/bytes.awk"; }

# bench_bytes FILE...
bench_bytes() {
  local status=0
  : >"$WORK/bytes"
  bytes_table head </dev/null
  for_each_build bytes_of "$@" || status=1
  bytes_table summary <"$WORK/bytes"
  return $status
}
