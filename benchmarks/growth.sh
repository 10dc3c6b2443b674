# shellcheck shell=bash
# Sets the time and memory of each step at a usual size against those at ten times that size.

source "$ROOT/testsuite/limits/sized.sh"

GROWTH_ROW='%-10s %11s  %-9s %8s %8s %7s %7s\n'
GROWTH_SWEEPS=1000

# growth_step FOLDER STEP COMMAND...: notes processor seconds, which a busy machine disturbs least.
growth_step() {
  local TIMEFORMAT='%3U %3S' LC_ALL=C
  { time (cd "$1" && /usr/bin/time -o "$2.kib" -f %M "${@:3}" &>"$2.log"); } 2>"$1/$2.seconds" ||
    fail "$2 failed; see $1/$2.log"
}

growth_read() {
  local step
  for step in report diagnose html; do growth_step "$1" "$step" "$PARLANCE" "$step" out.parlance; done
}

# growth_program FOLDER COMPILER KIND SIZE
growth_program() {
  mkdir -p "$1"
  "sized_$3" "$4" >"$1/program.c"
  growth_step "$1" compile "$PARLANCE" "$2" -O0 -pthread -o program program.c
  growth_step "$1" run "$PARLANCE" run -o out.parlance --keep-segments segments ./program $GROWTH_SWEEPS
  growth_step "$1" merge "$PARLANCE" merge -o merged.parlance segments
  growth_read "$1"
}

# growth_ranks FOLDER COMPILER KIND SIZE: copies of the example, in which diagnose has things to find.
growth_ranks() {
  mkdir -p "$1/segments"
  "$1/../replicate" "$1"/../recorded/0.segment "$4" "$1/segments" ||
    fail "could not replicate a segment"
  growth_step "$1" merge "$PARLANCE" merge -o out.parlance segments
  growth_read "$1"
}

# growth_compare FOLDER KIND SIZE
growth_compare() {
  local step small=$1/$2-$3 large=$1/$2-$(($3 * 10))
  for step in compile run merge report diagnose html; do
    [[ -e $small/$step.kib ]] || continue
    cat {"$small","$large"}/"$step".{seconds,kib} | xargs |
      LC_ALL=C awk -v row="$GROWTH_ROW" -v kind="$2" -v size="$3" -v step="$step" '{
        printf row, kind, size "/" size * 10, step, sprintf("%.2f s", $1 + $2),
          sprintf("%.2f s", $4 + $5), sprintf("%.1fx", ($4 + $5) / ($1 + $2)),
          sprintf("%.1fx", $6 / $3) }'
  done
}

# bench_growth COMPILER
bench_growth() {
  local folder=$WORK/growth pair kind size measure
  prepare_copies "$folder" "$1"
  # shellcheck disable=SC2059 # GROWTH_ROW is ours.
  printf "\n$GROWTH_ROW" '' sizes step usual tenfold time memory
  for pair in threads:32 arrays:200 functions:200 depth:100 ranks:1 ranks:32; do
    kind=${pair%:*} size=${pair#*:} measure=growth_program
    [[ $kind != ranks ]] || measure=growth_ranks
    $measure "$folder/$kind-$size" "$1" "$kind" "$size"
    $measure "$folder/$kind-$((size * 10))" "$1" "$kind" $((size * 10))
    growth_compare "$folder" "$kind" "$size"
  done
}
