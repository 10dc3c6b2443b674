# shellcheck shell=bash
# Sets the saving that diagnose predicts for each faulty version beside what its repair really saves.

source "$ROOT/testsuite/diagnosis/versions.sh"

SAVINGS_WORK=4

# The third variant is the profiled run, which predicts.
run_version() {
  if [[ $1 == profiled ]]; then
    exec "$PARLANCE" run -o "$2.parlance" "${VERSION_LAUNCHER[@]}" ./instrumented $SAVINGS_WORK
  fi
  exec "${VERSION_LAUNCHER[@]}" "./$1" $SAVINGS_WORK
}

predicted_savings() {
  local profile
  for profile in ./*.parlance; do
    "$PARLANCE" diagnose "$profile" --format json |
      jq --arg property "$1" '[.rows[] | select(.property == $property).severity] | max // 0'
  done
}

# saving_of SOURCE ROUNDS: prints its name, the prediction, and the repaired version's relative time.
saving_of() (
  choose_launcher "$1"
  folder=$WORK/savings/$(basename "${1%.*}")
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" || exit
  build_version "$1" faulty faulty
  build_version "$1" repaired repaired
  build_version "$1" faulty instrumented "$PARLANCE"
  measure "$folder" "$2" run_version faulty repaired profiled
  echo "$(basename "$folder") $(predicted_savings "$(property_of "$1")" | median)" \
    "$(median_ratio "$folder" repaired faulty)"
)

# bench_savings ROUNDS
bench_savings() {
  local program
  for program in "$ROOT"/testsuite/diagnosis/programs/*; do saving_of "$program" "$1"; done |
    LC_ALL=C awk '
      BEGIN { printf "%-34s %9s %9s  %s\n", "property", "predicted", "measured", "within 1.5" }
      {
        measured = 1 - $3
        near = $2 > 0 && $2 <= 1.5 * measured && measured <= 1.5 * $2
        hits += near
        printf "%-34s %7.0f %% %7.0f %%  %s\n", $1, 100 * $2, 100 * measured, near ? "yes" : "no"
        fflush()
      }
      END { printf "%d of %d are within a factor of 1.5\n", hits, NR }'
}
