# shellcheck shell=bash
# Times variants of a command in turn, and compares each with the first.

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

time_once() {
  local folder=$1 round=$2 runner=$3 variant=$4 start end
  start=${EPOCHREALTIME/[^0-9]/}
  ("$runner" "$variant" "$round") </dev/null >"$folder/$variant.$round.out" 2>"$folder/$variant.err" ||
    fail "the $variant run exited with status $?; see $folder/$variant.err"
  end=${EPOCHREALTIME/[^0-9]/}
  echo "$round $variant $((end - start))" >>"$folder/times"
}

# median: of the numbers on stdin, or a dash if there are none.
median() {
  LC_ALL=C sort -g | LC_ALL=C awk '{ value[NR] = $1 }
    END { printf NR ? "%.2f" : "-", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# median_seconds FOLDER VARIANT
median_seconds() {
  LC_ALL=C awk -v variant="$2" '$2 == variant { print $3 / 1e6 }' "$1/times" | median
}

# median_ratio FOLDER VARIANT BASE
# Ratios are taken within a round, since the machine's speed drifts from one round to the next.
median_ratio() {
  LC_ALL=C awk -v variant="$2" -v base="$3" '
    $2 == variant { over[$1] = $3 }
    $2 == base { under[$1] = $3 }
    END { for (round in over) print over[round] / under[round] }' "$1/times" | median
}

# median_extra_ms FOLDER VARIANT BASE: a base that was not run counts as no time.
median_extra_ms() {
  LC_ALL=C awk -v variant="$2" -v base="$3" '
    $2 == variant { over[$1] = $3 }
    $2 == base { under[$1] = $3 }
    END { for (round in over) print (over[round] - under[round]) / 1000 }' "$1/times" |
    median | cut -d . -f 1
}
