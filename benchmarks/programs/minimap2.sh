# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# minimap2: aligns long reads to a genome, on two POSIX threads.

# Debian patches it to go through SIMDe, which x86-64 does not need.
fetch_source() {
  copy_debian_source minimap2 && patch -R -p1 <debian/patches/reenable-simde.patch &&
    rm example.c ksw2_dispatch.c
}

build_program() { "$@" -O2 -g -msse4.1 -DHAVE_KALLOC -o minimap2 ./*.c -lm -lz -lpthread; }

set_command() {
  COMMAND=(./minimap2 -t 2 -c "$(generated dna 0)" "$(generated dna "$(percent_of 5400 "$1")")")
}
