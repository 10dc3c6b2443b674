# shellcheck shell=bash
# Times the merging of many ranks, each a copy of the segment that the example's run leaves.

MERGE_ROW='%6s %10s %10s %12s %12s\n'

# record_example FOLDER COMPILER, in a subshell, which keeps the example's functions to itself.
record_example() (
  # shellcheck source=/dev/null
  source "$ROOT/benchmarks/programs/seep.sh"
  build_in "$1/program" "$(basename "$PARLANCE")" "$2"
  set_command 100
  cd "$1/program" && OMP_NUM_THREADS=2 "$PARLANCE" run --keep-segments ../recorded -- "${COMMAND[@]}"
)

# prepare_copies FOLDER COMPILER: leaves the program `replicate`, and segments in `recorded`.
prepare_copies() {
  [[ -x /usr/bin/time ]] || fail "/usr/bin/time is missing; install the package 'time'"
  rm -rf "$1"
  mkdir -p "$1"
  { "$2" -O2 -I"$ROOT/include" -o "$1/replicate" "$ROOT/benchmarks/replicate.c" &&
    record_example "$@"; } &>"$1.log" || fail "could not record a run to replicate; see $1.log"
}

# merge_copies FOLDER SEGMENT RANKS
merge_copies() {
  local copies=$1/copies profile=$1/merged.parlance seconds kib
  mkdir "$copies"
  "$1/replicate" "$2" "$3" "$copies" || fail "could not replicate $2"
  /usr/bin/time -o "$1/time" -f '%e %M' "$PARLANCE" merge -o "$profile" "$copies" &>"$1/merge.log" ||
    fail "could not merge; see $1/merge.log"
  rm -r "$copies"
  [[ $(sqlite3 -batch -init /dev/null "$profile" 'SELECT count(DISTINCT rank) FROM threads') == "$3" ]] ||
    fail "$profile lacks some of its $3 ranks"
  read -r seconds kib <"$1/time"
  # shellcheck disable=SC2059 # MERGE_ROW is ours.
  printf "$MERGE_ROW" "$3" "$seconds s" "$((kib / 1024)) MiB" \
    "$((10#${seconds/[.,]/} * 10000 / $3)) us" "$(($(stat -c %s "$profile") >> 20)) MiB"
}

# bench_merging COMPILER
bench_merging() {
  local folder=$WORK/merging segment ranks
  prepare_copies "$folder" "$1"
  segment=$(find "$folder/recorded" -name '*.segment' -print -quit)
  # shellcheck disable=SC2059
  printf "\n$MERGE_ROW" ranks merging memory 'each rank' profile
  for ranks in 64 256 1024; do merge_copies "$folder" "$segment" "$ranks"; done
}
