# shellcheck shell=bash
# make_subject TOOLS: builds and profiles programs/subject.c in this folder, and leaves real inputs
# in a folder for each target. TOOLS is the build folder of the fuzz targets.

TARGETS=(tables segments lines questions commands rules)

seed_binaries() {
  objcopy --dump-section .parlance_tables=tables/accept-subject \
    --dump-section .debug_line=lines/accept-5 subject copy
  gcc -gdwarf-3 -O1 -c -I"$ROOT/include" subject.c -o old.o
  objcopy --dump-section .debug_line=lines/unlinked-3 old.o copy
  "$1/shrink-segment" <"$(echo kept/*.segment)" >segments/accept-run
}

seed_texts() {
  local line count=0
  while IFS= read -r line; do
    count=$((count + 1))
    printf %s "$line" >"questions/accept-$count"
  done <<'END'
seconds by array
bytes_read of bodies.mass while flux executes and solve by loop
wait_seconds of guard while "flux" waits by thread
bytes_written of bed.* while bodies reads by line
io_bytes of heights by function
iterations while subject.c:24 by phase
END
  printf '%s\n' -O2 -g -c -x c -I inc -Wp,-DA,-MD,a.d -include a.h a.c -o a.o >commands/accept-compile
  printf '%s\n' @1 -Xlinker -z --sysroot=/s -flto b.cc -lm $'\f"-DA=b c" \'x y.c\' @2\f-MF a\\ b' \
    >commands/accept-response-files
  find "$ROOT/nvmodel/rules" -type f -exec cp -t rules {} +
  cp rules/{file-io.rule,accept-file-io}
  cp rules/{strided-access.rule,accept-strided-access}
}

make_subject() {
  mkdir "${TARGETS[@]}"
  cp "$ROOT/testsuite/fuzz/programs/subject.c" .
  "$PARLANCE" gcc -O1 -g -fopenmp -I"$ROOT/include" subject.c -o subject
  OMP_NUM_THREADS=2 "$PARLANCE" run -o subject.parlance --keep-segments kept ./subject 2>summary
  seed_binaries "$1"
  seed_texts
}
