#!/usr/bin/env bash
# text.sh PROGRAM: the instrumented text of programs/PROGRAM meets its CHECK lines, and the unit's
# row in `parlance map` its UNIT lines. Without those, every function must have been instrumented.
source "$(dirname "$0")/../check.sh"

program=$HERE/programs/$1
compilers=(gcc clang-19)
if grep -q '^// only: gcc' "$program"; then compilers=(gcc); fi

for compiler in "${compilers[@]}"; do
  PARLANCE_KEEP=$compiler expect_status 0 "$PARLANCE" "$compiler" -O2 -fopenmp -c "$program" -o unit.o
  grep -ahv '^# [0-9]' "$compiler"/*/0/out/*.i | FileCheck-19 "$program"
  if grep -q '// UNIT:' "$program"; then
    "$PARLANCE" map unit.o --format json | FileCheck-19 --check-prefix=UNIT "$program"
  else
    expect_json '.rows[0] | .instrumented and .functions == .functions_instrumented' \
      "$PARLANCE" map unit.o --format json
  fi
done
