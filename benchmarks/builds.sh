# shellcheck shell=bash disable=SC2059,SC2154 # The format is ours; study_build sets the variables.
# Sets the time of each program's instrumented build against that of its plain one.

BUILDS_ROW='%-22s %-9s %10s %10s %6s %6s\n'

builds_of() {
  paste "$builds"/{plain,instrumented}.seconds | tr , . |
    LC_ALL=C awk -v row="$BUILDS_ROW" -v name="${name// /_}" -v compiler="$compiler" '$2 + $3 {
      printf row, name, compiler, sprintf("%.1f s", $2 + $3), sprintf("%.1f s", $5 + $6),
        sprintf("%.2f", ($5 + $6) / ($2 + $3)), sprintf("%.2f", $4 / $1) }' | tee -a "$WORK/builds"
}

sum_up_builds() {
  LC_ALL=C awk -v row="$BUILDS_ROW" '
    {
      if (!count[$2]++) order[++compilers] = $2
      cpu[$2] += log($7)
      wall[$2] += log($8)
      if ($7 > worst_cpu[$2]) worst_cpu[$2] = $7
      if ($8 > worst_wall[$2]) worst_wall[$2] = $8
    }
    END {
      for (i = 1; i <= compilers; i++) {
        if (count[cc = order[i]] < 2) continue
        printf row, "geometric mean", cc, "", "", sprintf("%.2f", exp(cpu[cc] / count[cc])),
          sprintf("%.2f", exp(wall[cc] / count[cc]))
        printf row, "worst", cc, "", "", worst_cpu[cc], worst_wall[cc]
      }
    }' "$1"
}

# bench_builds FILE...
bench_builds() {
  local status=0
  : >"$WORK/builds"
  printf "$BUILDS_ROW" program compiler 'plain CPU' wrapped CPU wall
  for_each_build builds_of "$@" || status=1
  sum_up_builds "$WORK/builds"
  return $status
}
