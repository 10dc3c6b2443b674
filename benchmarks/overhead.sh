# shellcheck shell=bash disable=SC2059,SC2154 # The formats are ours; benchmarks/run sets the options.
# Times each program plain, dormant, profiled, and profiled in its plain build, and beside perf and DHAT.

OVERHEAD_ROW='%-14s %-9s %8s %6s %8s %9s %10s %9s %6s %7s\n'
DHAT_PERCENT=2
# Watching for BPF programs would add a second to every run.
PERF_RECORD=(perf record -q --no-buildid-cache --no-bpf-event)

# run_variant VARIANT ROUND
run_variant() {
  case $1 in
  plain | again) start_in "$builds/plain" ;;
  dormant) start_in "$builds/instrumented" ;;
  profiled) start_in "$builds/instrumented" "$PARLANCE" run -o "../$2.parlance" -- ;;
  sampled) start_in "$builds/plain" "$PARLANCE" run -o "../$2.sampled" -- ;;
  perf) start_in "$builds/plain" "${PERF_RECORD[@]}" -o ../perf.data -- ;;
  dhat) start_dhat ;;
  esac
}

# Valgrind runs one thread at a time, so a spinning thread would hold up the one it waits for.
# It also gives up on some of clang's DWARF 5, hence the stripped copy.
start_dhat() {
  export OMP_WAIT_POLICY=passive
  COMMAND=(valgrind -q --tool=dhat --fair-sched=yes '--dhat-out-file=../dhat.%p.json'
    ../stripped "${COMMAND[@]:1}")
  start_in "$builds/plain"
}

check_outputs() {
  local output
  for output in "$folder"/*.out; do
    cmp -s <(steady_output <"$folder/plain.0.out") <(steady_output <"$output") ||
      fail "$output differs from $folder/plain.0.out, so the times cannot be compared"
  done
}

# What the profiles say that they cost, as a ratio like the measured one.
estimated_ratio() {
  local profile
  for profile in "$folder"/*.parlance; do ask_run "$profile" '1 + overhead_share'; done | grep . | median
}

# dhat_ratio NAME: one round, on a small input.
dhat_ratio() {
  local small=$folder/small
  mkdir "$small"
  if ! scales_between "$DHAT_PERCENT" 100; then
    remark "DHAT is left out for $1, which has no smaller input."
  elif set_command "$DHAT_PERCENT" &&
    (cd "$folder/plain" && strip --strip-debug -o ../stripped "${COMMAND[0]}" &&
      measure "$small" 1 run_variant plain dhat) 2>"$small.log"; then
    median_ratio "$small" dhat plain
    return
  else
    remark "DHAT could not run $1; see $small.log."
  fi
  echo -
}

# overhead_of FILE COMPILER
overhead_of() (
  name=$(basename "$1" .sh) dhat=-
  folder=$WORK/$name-${2##*/}
  builds=$folder
  prepare_program "$1" "$2" "$folder" || return 0
  set_command 100
  measure "$folder" "$rounds" run_variant "${variants[@]}"
  check_outputs
  if $with_dhat; then dhat=$(dhat_ratio "$name"); fi
  printf "$OVERHEAD_ROW" "$name" "${2##*/}" "$(median_seconds "$folder" plain) s" \
    "$(median_ratio "$folder" again plain)" "$(median_ratio "$folder" dormant plain)" \
    "$(median_ratio "$folder" profiled plain)" "$(estimated_ratio)" \
    "$(median_ratio "$folder" sampled plain)" "$(median_ratio "$folder" perf plain)" "$dhat" | tee -a "$WORK/overhead"
)

# geometric_means TABLE COMPILER: of the seven columns of ratios. One with a gap has no mean.
geometric_means() {
  LC_ALL=C awk -v compiler="$2" -v format="$OVERHEAD_ROW" '
    function mean(i) { return gap[i] ? "-" : sprintf("%.2f", exp(sum[i] / rows)) }
    $(NF - 9) == compiler {
      rows++
      for (i = 1; i <= 7; i++) if ($(NF - 7 + i) == "-") gap[i] = 1; else sum[i] += log($(NF - 7 + i))
    }
    END {
      if (rows > 1)
        printf format, "geometric mean", compiler, "", mean(1), mean(2), mean(3), mean(4), mean(5),
          mean(6), mean(7)
    }' "$1"
}

# Adds perf to the variants and turns DHAT on, each if it works here.
choose_other_tools() {
  if ! command -v perf >/dev/null; then
    remark "perf is left out, as it is not installed."
  elif ! "${PERF_RECORD[@]}" -o "$WORK/perf.data" true &>"$WORK/perf.log"; then
    remark "perf is left out, as it cannot record here; see $WORK/perf.log."
  else
    variants+=(perf)
  fi
  if command -v valgrind >/dev/null; then
    with_dhat=true
  else
    remark "DHAT is left out, as valgrind is not installed."
  fi
}

# bench_overhead FILE...: one program's failure does not cost the others their figures.
bench_overhead() {
  local file compiler status=0 variants=(plain again dormant profiled sampled) with_dhat=false
  $quick || choose_other_tools
  : >"$WORK/overhead"
  printf "$OVERHEAD_ROW" program compiler plain noise dormant profiled estimated sampled perf DHAT
  for file; do
    for compiler in "${compilers[@]}"; do overhead_of "$file" "$compiler" || status=1; done
  done
  for compiler in "${compilers[@]}"; do geometric_means "$WORK/overhead" "${compiler##*/}"; done
  print_remarks
  return $status
}
