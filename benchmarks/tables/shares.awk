# Sets the shares of the five costliest functions by perf, and of any other among Parlance's five,
# side by side. It reads the "function", "place" and "stack" lines that shares.sh writes, in that order.

function base_name(path) {
  sub(/.*\//, "", path)
  return path
}

# By line, since an OpenMP region, a clone or a template has another name in the binary.
function function_at(file, line, name,   i, best) {
  for (i = 1; i <= functions; i++)
    if (source[i] == file && first[i] <= line && line <= last[i] &&
      (!best || last[i] - first[i] < last[best] - first[best])) best = i
  return best ? key[best] : name " " file
}

function costliest(amounts, taken,   name, best) {
  for (name in amounts)
    if (!(name in taken) && amounts[name] > 0 && (best == "" || amounts[name] > amounts[best])) best = name
  taken[best] = 1
  return best
}

function compare(name,   theirs, ours, margin, beyond) {
  if (name == "" || shown[name]++) return
  theirs = hits[name] / all_hits
  ours = seconds[name] / all_seconds
  margin = 1.96 * sqrt(theirs * (1 - theirs) / all_hits + ours * (1 - ours) / all_samples)
  beyond = (ours > theirs ? ours - theirs : theirs - ours) - margin
  printf "  %-56s %5.1f %5.1f %+6.1f ±%-4.1f %5.1f\n", substr(name, 1, 56), 100 * theirs, 100 * ours,
    100 * (ours - theirs), 100 * margin, (beyond > 0 ? 100 * beyond : 0)
}

$1 == "function" {
  source[++functions] = base_name($2)
  first[functions] = $3
  last[functions] = $4
  key[functions] = $5 " " source[functions] ":" $3
  seconds[key[functions]] += $6
  all_seconds += $6
  all_samples += $7
}

$1 == "place" { owner[$2] = function_at(base_name($3), $4, $5) }

$1 == "stack" {
  frames = split($2, address, " ")
  for (frame = 1; frame <= frames && !(address[frame] in owner); frame++);
  if (frame > frames) {
    unplaced++
  } else {
    hits[owner[address[frame]]]++
    all_hits++
  }
}

END {
  printf "%d samples by perf, besides %d without a place, and %d by Parlance\n", all_hits, unplaced, all_samples
  if (!all_hits || !all_samples) exit
  for (rank = 0; rank < 5; rank++) compare(costliest(hits, taken_by_perf))
  for (rank = 0; rank < 5; rank++) compare(costliest(seconds, taken_by_parlance))
}
