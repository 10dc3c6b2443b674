#!/usr/bin/env bash
# report.sh BUILD_DIR: prints the share of each folder's lines that ran, and lists the rest.
set -euo pipefail
build=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")

# gcov writes COUNT:LINE:TEXT. A line has run if it did in any object that holds it.
find "$build" -name '*.gcno' -print0 | xargs -0 -n 1 gcov --stdout 2>/dev/null |
  awk -F: -v root="$root/" -v uncovered="$build/uncovered.txt" '
    $3 == "Source" && $2 == 0 { file = index($4, root) == 1 ? substr($4, length(root) + 1) : "" }
    file ~ /^(cli|include|instrumenter|maprt|nvmodel|viewer)\// && $1 ~ /^ *[0-9#=]/ && $2 > 0 {
      place = file ":" ($2 + 0)
      ran[place] += $1 ~ /[1-9]/
      text[place] = substr($0, length($1 $2) + 3)
    }
    END {
      for (place in ran) {
        folder = substr(place, 1, index(place, "/"))
        lines[folder]++
        if (ran[place]) covered[folder]++
        else print place ":" text[place] | "sort -t: -k1,1 -k2,2n >\"" uncovered "\""
      }
      for (folder in lines)
        printf "%-14s %6d of %6d lines %6.1f %%\n", folder, covered[folder], lines[folder],
          100 * covered[folder] / lines[folder]
    }' | sort
echo "The lines that never ran are listed in $build/uncovered.txt"
