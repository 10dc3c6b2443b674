# shellcheck shell=bash disable=SC2059,SC2154 # The format is ours; study_build sets the variables.
# Lists the loops that the compiler vectorises in the plain build, but in no copy in the instrumented one.

VECTORS_ROW='%-22s %-9s %10s %5s  %s\n'

# vectorised_loops LOG: as FILE:LINE, since probes move the columns, and without the folder, since
# the two builds may spell a header's path differently.
vectorised_loops() {
  awk '
    function place(text) {
      match(text, /[^\/: ]+:[0-9]+:[0-9]/)
      return substr(text, RSTART, RLENGTH - 2)
    }
    /: (optimized: +loop vectorized|remark: vectorized loop)/ { loops[++count] = place($0) }
    # Where probes move a column past the end of its line, Clang gives the true place in a note.
    sub(/.*could not determine the original source location for/, "") { loops[count] = place($0) }
    END { for (i = 1; i <= count; i++) print loops[i] }' "$1" | LC_ALL=C sort -u
}

# The wrapper shows only the remarks on the user's own text, so its commands that compile the
# instrumented text are run again. A file that it left alone has none, and its loops show as lost.
remarks_with_probes() (
  flag=$(remarks_flag "$cc")
  cd "$builds/instrumented" || exit
  cat ../instrumented.kept/*/commands | grep "'-c' .*/out/" | sort -u | sed "s/\$/ $flag/" | sh -e
)

vectors_of() {
  remarks_with_probes &>"$folder/log" || fail "could not compile the instrumented text; see $folder/log"
  vectorised_loops "$builds/plain.log" >"$folder/plain"
  vectorised_loops "$folder/log" >"$folder/instrumented"
  LC_ALL=C comm -23 "$folder"/{plain,instrumented} | sort -V >"$folder/lost"
  printf "$VECTORS_ROW" "$name" "$compiler" "$(wc -l <"$folder/plain")" "$(wc -l <"$folder/lost")" \
    "$(paste -sd ' ' "$folder/lost")"
}

# bench_vectors FILE...
bench_vectors() {
  printf "$VECTORS_ROW" program compiler vectorised lost where
  for_each_build vectors_of "$@"
}
