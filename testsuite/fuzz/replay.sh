#!/usr/bin/env bash
# replay.sh TOOLS: gives each parser real inputs, and those in inputs/ that once broke it.
source "$(dirname "$0")/../check.sh"
source "$HERE/subject.sh"
shopt -s nullglob

make_subject "$1"
for target in "${TARGETS[@]}"; do
  "$1/fuzz-replay" "$target" . "$PWD/$target"/accept-* "$HERE/inputs/$target"/*
done
