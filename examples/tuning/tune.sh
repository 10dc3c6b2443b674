#!/bin/bash
# Tunes triangle.c while it runs: tries each schedule in a phase of its own, asks how long the
# threads waited in it, and keeps the best. It needs jq, and works in the current folder.
set -euo pipefail
here=$(dirname "$0")
parlance=${PARLANCE:-parlance}
trial_seconds=${1:-1}

"$parlance" gcc -O2 -fopenmp -I"$here/../../include" "$here/triangle.c" -o triangle
rm -f stop
OMP_SCHEDULE=static "$parlance" run -o triangle.parlance ./triangle stop &
run=$!
trap 'touch stop' EXIT

steer() { "$parlance" steer $run "$@" --wait 30 >/dev/null; }
ask() { "$parlance" ask --pid $run "$1" --format json | jq '.value // 0'; }

until "$parlance" steer $run status 2>/dev/null | grep damping; do
  kill -0 $run
  sleep 0.05
done

for schedule in static dynamic,16 guided; do
  phase=trying_${schedule/,/_}
  steer schedule $schedule
  steer phase "$phase"
  sleep "$trial_seconds"
  steer phase none
  waited=$(ask "wait_seconds while $phase")
  all=$(ask "seconds while $phase")
  echo "$(jq -n "100 * $waited / $all | round") % waiting with $schedule"
done | tee trials

steer schedule "$(sort -n trials | awk 'NR == 1 { print $NF }')"
steer set damping 0.9
sleep "$trial_seconds"
touch stop
wait $run
"$parlance" report triangle.parlance --view changes
