# shellcheck shell=bash disable=SC2154 # benchmarks/run sets the options, and study_build the rest.
# Times each program plain and in the chosen variants, until their ratios are known to two points.

# run_variant VARIANT
run_variant() {
  case $1 in
  plain | again) start_in "$builds/plain" ;;
  dormant) start_in "$builds/instrumented" ;;
  profiled) start_in "$builds/instrumented" "$PARLANCE" run -o "$folder/profiled.parlance" -- ;;
  sampled) start_in "$builds/plain" "$PARLANCE" run -o "$folder/sampled.parlance" -- ;;
  perf) start_in "$builds/plain" "${PERF_RECORD[@]}" -o "$folder/perf.data" -- ;;
  esac
}

# close_round ROUND: outputs that agree are removed, since a compressor's would fill the disk.
close_round() {
  local output
  for output in "$folder"/*."$1".out; do
    [[ $output != "$folder/plain.0.out" ]] || continue
    cmp -s <(steady_output <"$folder/plain.0.out") <(steady_output <"$output") ||
      fail "$output differs from $folder/plain.0.out, so the times cannot be compared"
    rm "$output"
  done
  rm -f "$folder/perf.data" # Else perf spends its next run's time on keeping the old one.
}

# From a run of its own, since a profile would take the others' turns for its own time.
stated_overhead() {
  [[ ${variants[*]} == *profiled* ]] || return 0
  run_once instrumented "$PARLANCE" run -o "$folder/alone.parlance" --
  ask_run "$folder/alone.parlance" '1 + overhead_share' | grep . || true
}

overhead_table() {
  LC_ALL=C awk -v part="$1" -v variants="${variants[*]}" -f "$ROOT/benchmarks/tables/overhead.awk"
}

# Adds a line to $WORK/overhead, in the form that tables/overhead.awk describes.
overhead_of() {
  local variant width=narrow row
  measure_until_narrow "$folder" "${rounds:-$MOST_ROUNDS}" "$seconds" close_round run_variant \
    plain "${variants[@]}"
  stated_overhead >"$folder/stated"
  all_narrow "$folder" plain "${variants[@]}" || width=wider
  row="${name// /_} $compiler $GROUP $(median_seconds "$folder" plain)"
  row+=" $(grep -c ' plain ' "$folder/times") $width $(median_to 4 <"$folder/stated")"
  for variant in "${variants[@]}"; do
    row+=" $(ratios "$folder" "$variant" plain | ratio_with_margin)"
  done
  tee -a "$WORK/overhead" <<<"$row" | overhead_table row
}

# bench_overhead FILE...
bench_overhead() {
  local status=0
  if [[ ${variants[*]} == *perf* ]] && ! perf_works; then
    read -ra variants <<<"${variants[*]/perf/}"
  fi
  : >"$WORK/overhead"
  overhead_table head </dev/null
  for_each_build overhead_of "$@" || status=1
  overhead_table summary <"$WORK/overhead"
  return $status
}
