# shellcheck shell=bash
# Counts how often `parlance diff` finds a change where there is none, and one where there is.

REPEATABILITY_TRIES=20

# flagged_pairs OLD NEW: in how many tries the profiles OLD.N and NEW.N differ significantly.
flagged_pairs() {
  local try
  for ((try = 0; try < REPEATABILITY_TRIES; try++)); do
    "$PARLANCE" diff "$1.$try" "$2.$try" --format json 2>/dev/null || return
  done | jq -s 'map(select(.significant)) | length'
}

# repeatability_of NAME PROGRAM STEPS [ARGUMENT...]: more steps stand for a real change.
repeatability_of() {
  local try more line flagged
  for ((try = 0; try < REPEATABILITY_TRIES; try++)); do
    for more in first 0 25 50 100; do
      "$PARLANCE" run -o "$1-$more.$try" "$2" $(($3 * (100 + ${more/first/0}) / 100)) "${@:4}" \
        &>/dev/null
    done
  done
  line=$(printf '%-10s' "$1")
  for more in 0 25 50 100; do
    flagged=$(flagged_pairs "$1-first" "$1-$more") || fail "could not compare the profiles in $PWD"
    line+=$(printf '%8d' "$flagged")
  done
  echo "$line"
}

# bench_repeatability COMPILER
bench_repeatability() (
  rm -rf "$WORK/repeatability"
  mkdir -p "$WORK/repeatability"
  cd "$WORK/repeatability" || exit
  "$PARLANCE" "$1" -O2 -g -fopenmp -o seep "$ROOT"/examples/seep/*.c -lm
  "$PARLANCE" "$1" -O3 -g -fopenmp -o stencil "$ROOT/benchmarks/programs/stencil.c"
  echo "Pairs of runs with a significant change, of $REPEATABILITY_TRIES, by the steps added:"
  printf '%-10s%8s%8s%8s%8s\n' program none '25 %' '50 %' '100 %'
  repeatability_of seep ./seep 8 150000
  repeatability_of stencil ./stencil 600
)
