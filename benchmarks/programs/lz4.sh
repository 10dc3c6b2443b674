# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# LZ4: compresses a text, at a level that searches chains of matches.

fetch_source() { copy_debian_source lz4; }

build_program() { "$@" -O3 -g -Ilib -DXXH_NAMESPACE=LZ4_ -o lz4 lib/*.c programs/*.c; }

set_command() { COMMAND=(./lz4 -9 -c "$(generated text "$(percent_of 100000000 "$1")")"); }
