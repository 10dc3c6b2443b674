# About `size` bytes in which each word follows the last as it does somewhere in some licences.
# That gives the short and long repeats of prose, which sorters and compressors depend on.
BEGIN {
  split("Apache-2.0 GFDL-1.3 GPL-3 LGPL-2.1 MPL-2.0", licences)
  for (i = 1; i in licences; i++)
    while ((getline < ("/usr/share/common-licenses/" licences[i])) > 0)
      for (field = 1; field <= NF; field++) {
        word[++words] = $field
        places[$field, ++count[$field]] = words
      }
  for (at = 1; written < size; written += length(word[at]) + 1) {
    at = places[word[at], 1 + below(count[word[at]])] % words + 1
    printf "%s%s", word[at], word[at] ~ /\.$/ ? "\n" : " "
  }
}
