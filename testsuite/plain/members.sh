#!/bin/bash
# Each array in a struct of plain code has its own stalls, waits, faults and I/O.
source "$(dirname "$0")/../check.sh"

gcc -O2 -g -fopenmp "$HERE/programs/members.c" -o program
OMP_WAIT_POLICY=passive expect_status 0 "$PARLANCE" run -o p.parlance ./program

expect_arrays() {
  expect_report ".rows | INDEX(.name) | $1" p.parlance
}

for figure in stall_seconds wait_seconds; do
  expect_arrays "[.[\"state.often\", \"state.seldom\", \"state.idle\"].$figure] |
    .[0] > .[1] and .[1] > 0 and .[2] == 0"
done
expect_arrays '.["state.often"].page_faults + .["state.seldom"].page_faults > 0'
expect_arrays '[.["edges.left", "edges.right", "edges.rows", "edges.tail"].io_bytes] ==
  [80 + 128, 160 + 128, 8000 + 8000, 8000]'
expect_equal 1031 "$(sqlite3 p.parlance 'SELECT sum(system_calls) FROM cost')"
