# shellcheck shell=bash
# Estimates a ratio of times, and how far off the estimate may be.

# ratio_with_margin: reads ratios, and prints their geometric mean and the distance to the farther
# end of its 95 % interval, by Student's t. One ratio gives no interval, and a dash for it.
ratio_with_margin() {
  LC_ALL=C awk '
    { sum += log($1); squares += log($1) ^ 2 }
    END {
      if (!NR) exit
      if (NR == 1) { printf "%.4f -\n", exp(sum); exit }
      listed = split("12.71 4.30 3.18 2.78 2.57 2.45 2.36 2.31 2.26", table)
      t = NR - 1 <= listed ? table[NR - 1] : 1.96 + 2.7 / (NR - 1)
      spread = squares - sum ^ 2 / NR
      error = spread > 0 ? sqrt(spread / (NR - 1) / NR) : 0
      printf "%.4f %.4f\n", exp(sum / NR), exp(sum / NR) * (exp(t * error) - 1)
    }'
}

# is_narrow MARGIN
is_narrow() { [[ $1 != - ]] && LC_ALL=C awk -v margin="$1" 'BEGIN { exit margin > 0.02 }'; }
