# shellcheck shell=bash
# Times variants of a command in turn, and compares each with the first.

# A few rounds can agree by chance, and stopping at that would make the interval a lie.
FEWEST_ROUNDS=5

# measure FOLDER ROUNDS RUNNER VARIANT...
# Calls `RUNNER VARIANT ROUND`, and writes "ROUND VARIANT MICROSECONDS" lines to FOLDER/times. Each
# round starts one variant later than the last, so that each takes every place in turn.
measure() {
  local folder=$1 rounds=$2 runner=$3 variants=("${@:4}") round turn
  : >"$folder/times"
  for ((round = 0; round < rounds; round++)); do
    for ((turn = 0; turn < ${#variants[@]}; turn++)); do
      time_once "$folder" "$round" "$runner" "${variants[(round + turn) % ${#variants[@]}]}"
    done
  done
}

# measure_until_narrow FOLDER ROUNDS SECONDS CHECK RUNNER BASE VARIANT...
# Goes on until the ratios to BASE are known to two points, or a limit is reached.
# Calls `CHECK ROUND` after each round, outside the timing.
measure_until_narrow() {
  local round deadline=$((SECONDS + $3))
  : >"$1/times"
  for ((round = 0; round < $2; round++)); do
    measure_in_turns "$1" "$round" "${@:5}" || exit
    "$4" "$round"
    if ((SECONDS >= deadline)); then break; fi
    if ((round + 1 >= FEWEST_ROUNDS)) && all_narrow "$1" "${@:6}"; then break; fi
  done
}

# all_narrow FOLDER BASE VARIANT...
all_narrow() {
  local variant estimate
  for variant in "${@:3}"; do
    [[ $variant != @(again|perf) ]] || continue # These are for comparison, and worth no more rounds.
    estimate=$(ratios "$1" "$variant" "$2" | ratio_with_margin)
    is_narrow "${estimate#* }" || return
  done
}

time_once() {
  local folder=$1 round=$2 runner=$3 variant=$4 start end
  start=${EPOCHREALTIME/[^0-9]/}
  ("$runner" "$variant" "$round") </dev/null >"$folder/$variant.$round.out" 2>"$folder/$variant.err" ||
    fail "the $variant run exited with status $?; see $folder/$variant.err"
  end=${EPOCHREALTIME/[^0-9]/}
  echo "$round $variant $((end - start))" >>"$folder/times"
}

median() { median_to 2; }

# median_to DECIMALS: of the numbers on stdin, or a dash if there are none.
median_to() {
  LC_ALL=C sort -g | LC_ALL=C awk -v format="%.$1f" '{ value[NR] = $1 }
    END { printf NR ? format : "-", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# median_seconds FOLDER VARIANT
median_seconds() {
  LC_ALL=C awk -v variant="$2" '$2 == variant { print $3 / 1e6 }' "$1/times" | median
}

# ratios FOLDER VARIANT BASE
# They are taken within a round, since the machine's speed drifts from one round to the next.
ratios() {
  LC_ALL=C awk -v variant="$2" -v base="$3" '
    $2 == variant { over[$1] = $3 }
    $2 == base { under[$1] = $3 }
    END { for (round in over) print over[round] / under[round] }' "$1/times"
}

median_ratio() { ratios "$@" | median; }

# median_extra_ms FOLDER VARIANT BASE: a base that was not run counts as no time.
median_extra_ms() {
  LC_ALL=C awk -v variant="$2" -v base="$3" '
    $2 == variant { over[$1] = $3 }
    $2 == base { under[$1] = $3 }
    END { for (round in over) print (over[round] - under[round]) / 1000 }' "$1/times" |
    median | cut -d . -f 1
}
