# Prints one `part` of the table of bytes, from the lines of bytes.jq: its head, rows, or summary.

BEGIN {
  ROW = "  %-56s %7s %9s  %s\n"
  if (part == "head") printf ROW, "array", "share", "error", "given as"
}

$4 == "-" {
  uncounted++
  if (part == "rows") printf ROW, $1, sprintf("%.0f %%", 100 * $2), "-", "not counted"
  next
}

{
  error = 100 * ($4 / $3 - 1)
  size = error < 0 ? -error : error
  if (size > worst) worst = size
  near += size <= 5
  given = $5 == "false" ? "estimate" : $4 == $3 ? "exact" : "exact, but differs"
  unmarked += given ~ /differs/
  if (part == "rows") printf ROW, $1, sprintf("%.0f %%", 100 * $2), sprintf("%+.1f %%", error), given
}

END {
  if (part == "summary")
    printf "%d of %d arrays are within 5 %%, and the worst is %.1f %% off; " \
      "%d are not counted, and %d differ without a mark.\n", near, NR, worst, uncounted, unmarked
}
