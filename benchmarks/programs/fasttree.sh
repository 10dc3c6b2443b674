# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# FastTree: builds a phylogenetic tree, with many small heap arrays and short loops.

fetch_source() {
  local count
  copy_debian_source fasttree || return
  for ((count = 4; count <= 176; count += 4)); do
    awk -v most=$count '/^>/ && ++count > most { exit } 1' debian/tests/test.fasta >$count.fasta
  done
}

build_program() { "$@" -O3 -g -DOPENMP -DUSE_DOUBLE -fopenmp -o fasttree ./[Ff]ast[Tt]ree*.c -lm; }

# With more threads the tree differs from run to run, and outputs could not be compared.
set_command() {
  export OMP_NUM_THREADS=1
  COMMAND=(./fasttree -quiet "$((4 * $(percent_of 44 $(($1 < 100 ? $1 : 100))))).fasta")
}
