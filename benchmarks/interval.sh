# shellcheck shell=bash
# Estimates a ratio of times, and how far off the estimate may be.

# ratio_with_margin: reads ratios, and prints their centre and the distance to the farther end of its
# 95 % interval. Fewer than six ratios give no such interval, and a dash for it.
#
# This is the Hodges-Lehmann estimate of the logarithms, with Wilcoxon's interval. Unlike a mean it
# shrugs off the odd run that a neighbour slowed, and it needs a third fewer rounds than a median.
ratio_with_margin() {
  LC_ALL=C awk '{ value[NR] = $1; for (i = 1; i <= NR; i++) printf "%.6f\n", sqrt(value[i] * $1) }' |
    LC_ALL=C sort -g | LC_ALL=C awk '
    # The rank of the lower end among the means of pairs, from the exact law of the signed-rank sum.
    function lower_rank(count,   ways, rank, sum, tail) {
      ways[0] = 1
      for (rank = 1; rank <= count; rank++)
        for (sum = int(NR / 2); sum >= rank; sum--) ways[sum] += ways[sum - rank]
      for (sum = 0; (tail += ways[sum]) <= 0.025 * 2 ^ count; sum++);
      return sum
    }
    { mean[NR] = $1 }
    END {
      if (!NR) exit
      centre = sqrt(mean[int((NR + 1) / 2)] * mean[int(NR / 2) + 1])
      rank = lower_rank(int(sqrt(2 * NR)))
      below = centre - mean[rank]
      above = mean[NR + 1 - rank] - centre
      printf "%.4f %s\n", centre, rank ? sprintf("%.4f", below > above ? below : above) : "-"
    }'
}

# is_narrow MARGIN
is_narrow() { [[ $1 != - ]] && LC_ALL=C awk -v margin="$1" 'BEGIN { exit margin > 0.02 }'; }
