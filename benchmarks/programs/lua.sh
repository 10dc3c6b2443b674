# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Lua: an interpreter, with one large loop, many small functions and many small blocks.

GROUP=interpreter

fetch_source() { copy_debian_source lua5.4 && copy_own_source mixed.lua; }

# Debian's Makefile goes through libtool, for the sake of shared libraries.
build_program() {
  rm src/luac.c
  echo "#define DEB_HOST_MULTIARCH \"$(dpkg-architecture -q DEB_HOST_MULTIARCH)\"" \
    >src/lua5.4-deb-multiarch.h
  "$@" -std=gnu99 -O2 -g -DLUA_USE_LINUX -o lua src/*.c -lm -ldl
}

set_command() { COMMAND=(./lua mixed.lua "$(percent_of 140 "$1")"); }
