# shellcheck shell=bash disable=SC2059,SC2154 # The formats are ours; benchmarks/run sets the options.
# Measures what profiling costs besides run time: start-up, memory, the profile's size, a report.

FOOTPRINT_ROW='%-12s %9s %11s %11s %9s %11s %10s %8s\n'

# run_briefly VARIANT
run_briefly() {
  case $1 in
  plain) start_in "$folder/plain" ;;
  profiled) start_in "$folder/instrumented" "$PARLANCE" run -o ../short.parlance -- ;;
  report) exec "$PARLANCE" report "$folder/usual.parlance" ;;
  esac
}

# peak_kib BUILD [TOOL...]: of the largest process, which may be the one that writes the profile.
peak_kib() {
  (start_in "$folder/$1" /usr/bin/time -o "$folder/peak" -f %M "${@:2}") </dev/null \
    &>"$folder/peak.log" || fail "a run of the $1 build failed; see $folder/peak.log"
  cat "$folder/peak"
}

profiled_peak_kib() { peak_kib instrumented "$PARLANCE" run -o "../$1.parlance" --; }

profile_bytes() { stat -c %s "$folder/$1.parlance"; }

# quotient FORMAT DIVIDEND DIVISOR
quotient() { LC_ALL=C awk -v format="$1" -v a="$2" -v b="$3" 'BEGIN { printf format, a / b }'; }

# footprint_of FILE COMPILER
footprint_of() (
  name=$(basename "$1" .sh) size_growth=- memory_growth=-
  folder=$WORK/$name-${2##*/}
  prepare_program "$1" "$2" "$folder" || return 0
  set_command 100
  plain=$(peak_kib plain) && usual=$(profiled_peak_kib usual) || return
  threads=$(ask_run "$folder/usual.parlance" 'threads / processes')
  if scales_between 100 1000; then
    set_command 1000
    longer=$(profiled_peak_kib longer) || return
    size_growth=$(quotient %.2f "$(profile_bytes longer)" "$(profile_bytes usual)")
    memory_growth=$(quotient %.2f "$longer" "$usual")
  else
    remark "$name has no longer run."
  fi
  set_command 0
  measure "$folder" "${rounds:-$FIXED_ROUNDS}" run_briefly plain profiled report
  printf "$FOOTPRINT_ROW" "$name" "$(median_extra_ms "$folder" profiled plain) ms" \
    "$(quotient '%.1f MiB' $((usual - plain)) 1024)" \
    "$(quotient '%.1f MiB' $(((16 + threads) * 1024 + plain / 50)) 1024)" \
    "$(($(profile_bytes usual) >> 10)) KiB" "$size_growth" "$memory_growth" \
    "$(median_extra_ms "$folder" report nothing) ms"
)

# bench_footprint FILE...
bench_footprint() {
  local file status=0
  [[ -x /usr/bin/time ]] || fail "/usr/bin/time is missing; install the package 'time'"
  printf "$FOOTPRINT_ROW" program 'short run' 'more memory' allowance profile 'profile x10' \
    'memory x10' report
  for file; do footprint_of "$file" "${compilers[0]}" || status=1; done
  return $status
}
