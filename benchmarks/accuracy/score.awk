# Sets true costs beside the profile's, a row for each kernel. Its first file has lines of
# "KERNEL ARRAY COST ERROR", and its second "KERNEL ARRAY SECONDS STALL_SECONDS".

FILENAME == ARGV[1] {
  if (!($1 in costliest)) order[++kernels] = $1
  if (!($1 in costliest) || $3 > cost[$1, costliest[$1]]) costliest[$1] = $2
  arrays[$1] = arrays[$1] " " $2
  cost[$1, $2] = $3
  error[$1, $2] = $4
  next
}

{
  seconds[$1, $2] = $3
  stall[$1, $2] = $4
  total[$1] += $3
  if ($2 != "none" && $3 > most[$1] + 0) {
    most[$1] = $3
    first[$1] = $2
  }
}

# Two true costs tie if they are within two standard errors of their difference.
function verdict(kernel,    best, ours, noise) {
  best = costliest[kernel]
  ours = first[kernel]
  if (ours == best) return "right"
  if (!((kernel, ours) in cost)) return "WRONG"
  noise = 2 * sqrt(error[kernel, best] ^ 2 + error[kernel, ours] ^ 2)
  return cost[kernel, best] - cost[kernel, ours] <= noise ? "tie" : "WRONG"
}

function figures(kernel, array,    whole) {
  whole = total[kernel] ? total[kernel] : 1
  return sprintf("  %-7s %3d %3.0f %3.0f", array, sprintf("%.0f", 100 * cost[kernel, array]),
                 100 * seconds[kernel, array] / whole, 100 * stall[kernel, array] / whole)
}

END {
  for (k = 1; k <= kernels; k++) {
    row = sprintf("%-15s %-5s", order[k], verdict(order[k]))
    count = split(arrays[order[k]], names, " ")
    for (n = 1; n <= count; n++) row = row figures(order[k], names[n])
    print row
  }
}
