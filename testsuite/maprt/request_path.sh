#!/usr/bin/env bash
# The objects that a probe's request can reach use no vector or x87 register, and need no symbol
# from outside.
set -euo pipefail

code=$(objdump --disassemble "$@")
grep -q '<request_serve>:' <<<"$code"
if grep -E '%([xyz]?mm[0-9]|st\b|k[0-7]\b)' <<<"$code"; then
  echo "the request path uses registers that a probe does not save" >&2
  exit 1
fi

symbols() { nm --just-symbols "$@" | sort -u; }
needed=$(symbols --undefined-only "$@")
if comm -23 - <(symbols --defined-only "$@") <<<"$needed" | grep -v _GLOBAL_OFFSET_TABLE_; then
  echo "the request path needs these symbols from outside" >&2
  exit 1
fi
