# shellcheck shell=bash disable=SC2154 # study_build sets the variables.
# Sets the costliest functions' shares of time in a profile against perf's, on the plain build.
#
# Both sides count the same thing: samples in the program's own machine code, each for the innermost
# function, inlined or not, that is not from a system header. Libraries and the kernel are left out,
# since perf sees spinning and page faults where Parlance sees waits.

# The stacks lead from a system header's function that was not inlined to its caller. A prime rate
# keeps the samples out of step with the program.
PERF_STACKS=(-e cpu-clock:u -F 997 --call-graph 'dwarf,4096')
SYMBOLIZER=llvm-symbolizer-19

ask_shares() {
  sqlite3 -batch -readonly -init /dev/null -tabs "$folder/profile.parlance" \
    <"$ROOT/benchmarks/tables/shares.sql"
}

# own_stacks BINARY: for each sample in that binary, a line with its frames' addresses there.
own_stacks() {
  perf script -i "$folder/perf.data" --no-inline -F ip,dso 2>"$folder/err" |
    awk -v binary="($1)" 'BEGIN { RS = ""; FS = "\n" } index($1, binary) {
      for (i = 1; i <= NF; i++) if (index($i, binary) && split($i, words, " ")) printf "0x%s ", words[1]
      print "" }'
}

# own_places BINARY: from addresses, "place ADDRESS FILE LINE NAME" for the innermost frame that is
# the user's. Code with no line of its own is put on its function's first.
own_places() {
  "$SYMBOLIZER" --obj="$1" --inlines --output-style=JSON | jq -r '.Address as $address
    | first(.Symbol[]? | if .Line == 0 then .FileName = .StartFileName | .Line = .StartLine else . end
      | select(.FileName | test("^$|^/usr/(bin/\\.\\./)?(include|lib)/") | not))
    | ["place", $address, .FileName, .Line, .FunctionName] | @tsv'
}

shares_of() {
  local binary
  binary=$(realpath "$builds/plain/${COMMAND[0]}")
  run_once instrumented "$PARLANCE" run -o "$folder/profile.parlance" --
  run_once plain "${PERF_RECORD[@]}" "${PERF_STACKS[@]}" -o "$folder/perf.data" --
  own_stacks "$binary" >"$folder/stacks" || fail "perf script failed; see $folder/err"
  rm "$folder/perf.data"
  {
    ask_shares
    tr ' ' '\n' <"$folder/stacks" | sort -u | sed '/^$/d' | own_places "$binary"
    sed 's/^/stack\t/' "$folder/stacks"
  } >"$folder/samples"
  LC_ALL=C awk -F '\t' -f "$ROOT/benchmarks/tables/shares.awk" "$folder/samples" >"$folder/table"
  printf '%s, %s: ' "$name" "$compiler"
  tee -a "$WORK/shares" <"$folder/table"
}

# bench_shares FILE...
bench_shares() {
  local status=0
  perf_works || return 0
  command -v "$SYMBOLIZER" >/dev/null || fail "$SYMBOLIZER is missing; install the package 'llvm-19'"
  : >"$WORK/shares"
  echo "In % of the time in the program's own code: perf, Parlance, their difference with its 95 %"
  echo "sampling error, and how far it goes beyond that."
  for_each_build shares_of "$@" || status=1
  LC_ALL=C awk '/^ / { count++; near += $NF <= 3; if ($NF > worst) worst = $NF } END {
    printf "%d of %d functions are within 3 points, beyond sampling error; the worst is %.1f off.\n",
      near, count, worst }' "$WORK/shares"
  return $status
}
