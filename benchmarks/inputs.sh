# shellcheck shell=bash
# Makes large inputs, the same each time, and keeps them in $WORK/inputs.

# generated KIND SIZE: prints the path of what inputs/KIND.awk writes for that size.
generated() {
  local file=$WORK/inputs/$1-$2
  if [[ ! -e $file ]]; then
    mkdir -p "$WORK/inputs"
    LC_ALL=C awk -v size="$2" -f "$ROOT/benchmarks/inputs/random.awk" \
      -f "$ROOT/benchmarks/inputs/$1.awk" >"$file.part" && mv "$file.part" "$file"
  fi
  echo "$file"
}
