# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# libdivsufsort: sorts the suffixes of a text, in short loops with many branches.

NEEDS=(cmake)

# CMake only writes the headers, so that its tests of the compiler are no part of the build's time.
fetch_source() { copy_debian_source libdivsufsort && cmake -B configured .; }

build_program() {
  "$@" -O3 -g -DHAVE_CONFIG_H -Iinclude -Iconfigured/include -o suftest examples/suftest.c lib/*.c
}

# It prints nothing to compare, but checks the order itself and fails if that is wrong.
set_command() { COMMAND=(./suftest "$(generated text "$(percent_of 36000000 "$1")")"); }
