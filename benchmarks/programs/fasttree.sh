# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# FastTree: builds a phylogenetic tree, with many small heap arrays and short loops.

fetch_source() {
  copy_debian_source fasttree && awk '/^>/ && ++count > 10 { exit } 1' debian/tests/test.fasta >few.fasta
}

build_program() { "$@" -O3 -DOPENMP -DUSE_DOUBLE -fopenmp -o fasttree ./[Ff]ast[Tt]ree*.c -lm; }

# With more threads the tree differs from run to run, and outputs could not be compared.
set_command() {
  export OMP_NUM_THREADS=1
  COMMAND=(./fasttree -quiet debian/tests/test.fasta)
  if (($1 < 50)); then COMMAND[2]=few.fasta; fi
}
