# Prints one `part` of the table of overheads: its head, a row, or the summary of all rows. A line is
#   PROGRAM COMPILER GROUP SECONDS ROUNDS narrow|wider STATED, then RATIO MARGIN for each of `variants`.

function cell(ratio, margin) {
  return sprintf(" %7.3f ±%-5s", ratio, margin == "-" ? "?" : sprintf("%.3f", margin))
}

function stated_cell(stated, measured) {
  if (!profiled) return ""
  if (stated == "-") return sprintf(" %7s %6s", "-", "-")
  return sprintf(" %7.3f %+6.1f", stated, 100 * (stated - measured))
}

function show(label, compiler, seconds, rounds, cells,   line) {
  line = sprintf("%-22s %-9s %8s %6s%s", label, compiler, seconds, rounds, cells)
  sub(/ +$/, "", line)
  print line
}

function magnitude(x) { return x < 0 ? -x : x }

function add_to(key,   i, ratio, margin, off) {
  if (!programs[key]++) keys[++groups] = key
  for (i = 1; i <= columns; i++) {
    ratio = $(6 + 2 * i)
    margin = $(7 + 2 * i)
    logs[key, i] += log(ratio)
    if (margin == "-") unbounded[key, i] = 1
    else squares[key, i] += (margin / ratio) ^ 2
    if (ratio > worst[key, i]) {
      worst[key, i] = ratio
      worst_margin[key, i] = margin
    }
  }
  if ($7 == "-") {
    unstated[key] = 1
    return
  }
  stated_logs[key] += log($7)
  off = 100 * ($7 - $(6 + 2 * profiled))
  if (magnitude(off) >= magnitude(worst_off[key])) worst_off[key] = off
}

# The programs' errors are independent, so the margins of their logarithms add in squares.
function sum_up(key,   names, count, i, mean, means, worsts) {
  split(key, names)
  count = programs[key]
  for (i = 1; i <= columns; i++) {
    mean[i] = exp(logs[key, i] / count)
    means = means cell(mean[i], unbounded[key, i] ? "-" : mean[i] * sqrt(squares[key, i]) / count)
    worsts = worsts cell(worst[key, i], worst_margin[key, i])
  }
  means = means stated_cell(unstated[key] ? "-" : exp(stated_logs[key] / count), mean[profiled])
  if (profiled && !unstated[key]) worsts = worsts sprintf(" %7s %+6.1f", "", worst_off[key])
  print "\n" names[1] " (" count ")"
  show("  geometric mean", names[2], "", "", means)
  if (count > 1) show("  worst", names[2], "", "", worsts)
}

BEGIN {
  columns = split(variants, variant)
  for (i = 1; i <= columns; i++) {
    if (variant[i] == "profiled") profiled = i
    titles = titles sprintf(" %14s", variant[i])
  }
  if (profiled) titles = titles sprintf(" %7s %6s", "stated", "off by")
  if (part == "head") show("program", "compiler", "plain", "rounds", titles)
}

part == "row" {
  cells = ""
  for (i = 1; i <= columns; i++) cells = cells cell($(6 + 2 * i), $(7 + 2 * i))
  show($1, $2, $4 " s", $5, cells stated_cell($7, $(6 + 2 * profiled)) ($6 == "wider" ? "  wider" : ""))
}

part == "summary" {
  add_to($3 " " $2)
  if ($6 == "wider") wider++
}

END {
  if (part == "summary" && NR > 1) for (group = 1; group <= groups; group++) sum_up(keys[group])
  if (wider) print "\nwider: a limit was reached before the 95 % interval was within ±2 points."
}
