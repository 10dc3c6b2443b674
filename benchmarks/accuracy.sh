# shellcheck shell=bash
# Compares each array's true cost, found by shrinking it into cache, with what Parlance says.

# measure_accuracy FOLDER CC FLAG...: true costs come from a plain build.
measure_accuracy() {
  local folder=$1 sources=("$ROOT"/benchmarks/accuracy/*.c)
  "${@:2}" -o "$folder/plain" "${sources[@]}" -lm &&
    "$PARLANCE" "${@:2}" -o "$folder/instrumented" "${sources[@]}" -lm &&
    "$folder/plain" shrink >"$folder/true" &&
    "$PARLANCE" run -o "$folder/kernels.parlance" -- "$folder/instrumented" &&
    sqlite3 -batch -init /dev/null -separator ' ' "$folder/kernels.parlance" \
      <"$ROOT/benchmarks/accuracy/shares.sql" >"$folder/profiled"
}

# score_accuracy FOLDER
score_accuracy() { LC_ALL=C awk -f "$ROOT/benchmarks/accuracy/score.awk" "$1/true" "$1/profiled"; }

sum_up_accuracy() {
  LC_ALL=C awk '{ count[$2]++ } END {
    printf "The costliest array ranks first in %d of %d kernels (%.0f %%), %d of them ties.\n",
      NR - count["WRONG"], NR, 100 * (NR - count["WRONG"]) / NR, count["tie"] }' "$@"
}

# bench_accuracy COMPILER...
bench_accuracy() {
  local compiler level flags folder scores=()
  command -v sqlite3 >/dev/null || fail "sqlite3 is missing; install it to measure accuracy"
  echo "After each array, in % of its kernel's time: true cost, Parlance's time, Parlance's stall."
  for compiler; do
    for level in -O2 '-O3 -march=native'; do
      read -ra flags <<<"$level"
      folder=$WORK/accuracy-${compiler##*/}${flags[0]}
      rm -rf "$folder"
      mkdir -p "$folder"
      measure_accuracy "$folder" "$compiler" "${flags[@]}" 2>"$folder.log" ||
        fail "could not build or run the kernels; see $folder.log"
      printf '\n%s %s\n' "${compiler##*/}" "$level"
      score_accuracy "$folder" | tee "$folder/score"
      scores+=("$folder/score")
    done
  done
  echo
  sum_up_accuracy "${scores[@]}"
}
