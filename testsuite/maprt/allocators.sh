#!/usr/bin/env bash
# Arrays have the same names, sizes and bytes under every allocator.
source "$(dirname "$0")/../check.sh"

SOURCE=$HERE/programs/allocators.cpp
ARRAYS='aligned=64000 bounded=8000 careful=8000 held=8000 plain=8000'
"$PARLANCE" g++ -std=c++17 -O1 -c "$SOURCE" -o "$SCRATCH/usual.o"

# expect_arrays ARRAYS COMMAND...: each with its size. Two rounds read 8000 bytes of each.
expect_arrays() {
  expect_status 0 "$PARLANCE" run -o p.parlance "${@:2}"
  expect_equal "$1" "$("$PARLANCE" report p.parlance --format json |
    jq -r '[.rows[] | select(.bytes_read == 16000) | "\(.name)=\(.size_bytes)"] | sort | join(" ")')"
}

# check LIBRARY ALLOCATE RESIZE RELEASE
check() {
  "$PARLANCE" g++ -std=c++17 -O1 -DOWN -DALLOCATE="$2" -DRESIZE="$3" -DRELEASE="$4" -c "$SOURCE"
  g++ allocators.o -l:"$1" -o lazy
  expect_arrays "${ARRAYS/plain/own=8000 plain}" ./lazy
  g++ allocators.o -l:"$1" -Wl,-z,now -o eager
  expect_arrays "${ARRAYS/plain/own=8000 plain}" ./eager
  g++ "$SCRATCH/usual.o" -o usual
  # shellcheck disable=SC2016 # It is the child's.
  expect_arrays "$ARRAYS" sh -c 'LD_PRELOAD=$LD_PRELOAD:$0 exec ./usual' "${5:-$1}"
}

test_jemalloc() { check libjemalloc.so.2 mallocx rallocx dallocx; }
test_tcmalloc() { check libtcmalloc_minimal.so.4 tc_malloc tc_realloc tc_free; }
test_mimalloc() { check libmimalloc.so.2 mi_malloc mi_realloc mi_free; }
test_tbb() { check libtbbmalloc.so.2 scalable_malloc scalable_realloc scalable_free libtbbmalloc_proxy.so.2; }

test_arrays_after_a_refusal() {
  g++ "$SCRATCH/usual.o" -l:libjemalloc.so.2 -o usual
  expect_arrays "$ARRAYS" ./usual too-much
  expect_match '^refused$' "$OUT"
}

test_an_allocator_linked_into_the_executable() {
  g++ "$SCRATCH/usual.o" -l:libjemalloc.a -o usual
  expect_arrays "$ARRAYS" ./usual too-much
  expect_match '^refused$' "$OUT"
}

# gcc keeps values in the registers that it knows such a malloc to leave alone.
test_a_malloc_beside_its_callers() {
  cat >own.c <<'END'
#include <stddef.h>
static _Alignas(16) char arena[1 << 20];
static size_t used;
__attribute__((noinline)) void *malloc(size_t size) { return arena + (used += (size + 15) & -16) - ((size + 15) & -16); }
__attribute__((noinline)) void free(void *block) { __asm__ volatile("" : : "r"(block)); }
int main(int count, char **words) {
  double scale = count * 1.5, sum = 0;
  long a = count * 3, b = count * 5, c = count * 7;
  __asm__ volatile("" : "+x"(scale), "+r"(a), "+r"(b), "+r"(c));
  double *first = malloc(8000), *second = malloc(8000);
  for (int i = 0; i < 1000; i++) first[i] = second[i] = scale;
  for (int i = 0; i < 2000; i++) sum += first[i / 2] + second[i / 2];
  free(first);
  return sum != 6000 || a + b + c != 15;
}
END
  gcc -O2 -fno-builtin -no-pie own.c -o plain
  expect_status 0 "$PARLANCE" run -o p.parlance ./plain
  "$PARLANCE" gcc -O2 -fno-builtin own.c -o own
  expect_arrays 'first=8000 second=8000' ./own
}

test_an_operator_that_calls_malloc_counts_once() {
  cat >padded.cpp <<'END'
#include <cstdlib>
void *operator new(std::size_t size) { return static_cast<char *>(std::malloc(size + 32)) + 32; }
void operator delete(void *block) noexcept { std::free(static_cast<char *>(block) - 32); }
END
  g++ -fPIC -shared padded.cpp -o libpadded.so
  g++ "$SCRATCH/usual.o" -L. -lpadded "-Wl,-rpath,\$ORIGIN" -o usual
  expect_arrays "$ARRAYS" ./usual
}

run_tests
