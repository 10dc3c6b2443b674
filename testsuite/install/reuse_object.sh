#!/usr/bin/env bash
# reuse_object.sh BUILD COMPILER ARGUMENT...: a launcher that takes the object from the folder BUILD
# if it is there. Compiling the pass again, from the same text, would take minutes.
set -euo pipefail
build=$1
shift
previous=
for word; do
  if [[ $previous == -o && -f $build/$word ]]; then exec cp "$build/$word" "$word"; fi
  previous=$word
done
exec "$@"
