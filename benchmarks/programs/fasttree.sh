# shellcheck shell=bash disable=SC2034 # COMMAND is read by benchmarks/run.
# FastTree: builds a phylogenetic tree, with many small heap arrays and short loops.

fetch_source() { copy_debian_source fasttree; }

build_program() { "$@" -O3 -DOPENMP -DUSE_DOUBLE -fopenmp -o fasttree ./[Ff]ast[Tt]ree*.c -lm; }

# With more threads the tree differs from run to run, and outputs could not be compared.
set_command() { COMMAND=(env OMP_NUM_THREADS=1 ./fasttree -quiet debian/tests/test.fasta); }
