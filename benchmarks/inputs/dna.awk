# Without `size`, a random genome. With it, that many long reads of the genome, with errors.
function base() { return substr("ACGT", 1 + below(4), 1) }

function misread(piece, at) {
  at = 1 + below(PIECE)
  return substr(piece, 1, at - 1) (below(3) ? base() : "") substr(piece, at + below(2))
}

BEGIN {
  PIECE = 20; PIECES = 200000; PIECES_A_READ = 250
  if (!size) print ">genome"
  for (i = 0; i < PIECES; i++) {
    for (j = 0; j < PIECE; j++) genome[i] = genome[i] base()
    if (!size) print genome[i]
  }
  for (read = 0; read < size; read++) {
    print ">read" read
    start = below(PIECES - PIECES_A_READ)
    for (i = 0; i < PIECES_A_READ; i++) printf "%s", misread(genome[start + i])
    print ""
  }
}
