# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# C++ accessors, by reference and by value.

GROUP=kernels

fetch_source() { copy_own_source accessors.cc; }

build_program() { "${@:1:$#-1}" "$(cxx_of "${!#}")" -O3 -g -fopenmp -o accessors accessors.cc; }

set_command() { COMMAND=(./accessors "$(percent_of 4500 "$1")"); }
