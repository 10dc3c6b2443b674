# shellcheck shell=bash
# Predicts a problem 8 times larger from three small ones, then runs it.

SCALING_ROW='%-9s %-26s %7s %9s %17s %9s %7s\n'

# scaling_case NAME WHAT THREADS SIZES TARGET COMMAND...: in the current folder.
scaling_case() {
  local name=$1 what=$2 threads=$3 sizes=$4 target=$5 round
  rm -rf "$name-fit" "$name"-unseen-*
  "$PARLANCE" scale --threads "$threads" --sizes "$sizes" --repeat 3 --predict-size "$target" \
    --folder "$name-fit" --format json -- "${@:6}" >"$name.json" 2>"$name.log" ||
    fail "could not fit $name; see $PWD/$name.log"
  local command=("${@:6}")
  for round in 1 2 3; do
    OMP_NUM_THREADS=$threads "$PARLANCE" run -o "$name-unseen-$round" \
      "${command[@]//'{size}'/$target}" &>>"$name.log" || fail "$name failed; see $PWD/$name.log"
    ask_run "$name-unseen-$round" seconds
  done | sort -g | sed -n 2p >"$name.seconds"
  jq -r '.rows[-1] | "\(.seconds) \(.low_seconds) \(.high_seconds)"' "$name.json" |
    LC_ALL=C awk -v row="$SCALING_ROW" -v name="$name" -v what="$what" -v threads="$threads" \
      -v real="$(cat "$name.seconds")" '{
      printf row, name, what, threads, sprintf("%.2f s", $1), sprintf("%.2f to %.2f s", $2, $3),
        sprintf("%.2f s", real), sprintf("%+.0f %%", 100 * ($1 / real - 1)) }'
}

scaling_build() {
  local name
  for name in stencil lookup; do
    "$PARLANCE" "$1" -O2 -fopenmp -o $name "$ROOT/benchmarks/programs/$name.c" -lm
  done
  "$PARLANCE" "$1" -O2 -fopenmp -o seep "$ROOT"/examples/seep/*.c -lm
}

# bench_scaling COMPILER
bench_scaling() (
  mkdir -p "$WORK/scaling"
  cd "$WORK/scaling" || exit
  scaling_build "$1"
  # shellcheck disable=SC2059 # SCALING_ROW is ours.
  printf "\n$SCALING_ROW" '' '8 times the' threads predicted range measured error
  scaling_case stencil 'cells, out of the cache' 2 48,64,96 192 ./stencil 300 '{size}'
  scaling_case seep 'pores, out of the cache' 2 12500,25000,50000 400000 ./seep 12 '{size}'
  scaling_case large 'pores, beyond the cache' 2 50000,75000,100000 800000 ./seep 4 '{size}'
  scaling_case lookup lookups 1 100000,200000,400000 3200000 ./lookup '{size}'
)
