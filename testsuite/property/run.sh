#!/usr/bin/env bash
# run.sh GENERATOR FIRST LAST: for each seed, Parlance's counts equal the program's naive ones.
# The compiler and language, the optimisation level and the kind of probe go round with the seed.
generator=$(realpath "$1")
source "$(dirname "$0")/../check.sh"

compilers=(gcc clang-19 g++ clang++-19) levels=(-O2 -O3 -O0)
cp "$HERE/programs/nests.h" .

measured_counts() {
  "$PARLANCE" report nests.parlance --view arrays --format json 2>"$ERR" | jq -r '.rows[]
    | select(.bytes_read + .bytes_written > 0)
    | "\(.name) \(.bytes_read) \(.bytes_written) \(.exact)"'
  "$PARLANCE" report nests.parlance --view loops --format json 2>"$ERR" |
    jq -r '.rows[] | select(.entries + .iterations > 0) | "\(.line) \(.entries) \(.iterations)"'
}

failed=()
for ((seed = $2; seed <= $3; seed++)); do
  "$generator" $seed >nests.c
  gcc -w -DNAIVE nests.c -o naive
  ./naive | sort >wanted
  [[ -s wanted ]] || fail "seed $seed counts nothing"
  PARLANCE_PORTABLE=$((seed % 5 == 0)) expect_status 0 \
    "$PARLANCE" "${compilers[seed % 4]}" "${levels[seed % 3]}" -w -fopenmp nests.c -o nests
  OMP_WAIT_POLICY=passive expect_status 0 "$PARLANCE" run -o nests.parlance ./nests
  measured_counts | sort >seen
  diff -U0 --label "seed $seed, naive" --label measured wanted seen || failed+=("$seed")
done
((${#failed[@]} == 0)) || fail "wrong counts for the seeds ${failed[*]}"
