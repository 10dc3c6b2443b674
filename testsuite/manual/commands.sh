#!/usr/bin/env bash
# Every block of commands in the manual runs as it stands, on the programs that it speaks of. The
# tutorial's blocks have a test of their own, and ./dev is what runs this one.
source "$(dirname "$0")/../check.sh"
source "$HERE/../mpi/environment.sh"
source "$HERE/../attach/subject.sh"

PATH=$(dirname "$PARLANCE"):$PATH
export OMP_WAIT_POLICY=passive

prepare() {
  cp "$HERE"/programs/* .
  head -c 64 /dev/zero | tee input >input.dat
  make -s CC="parlance gcc"
  make -s CC="parlance mpicc"
  parlance gcc -O2 -fopenmp -I"$ROOT/include" "$ROOT/examples/script/script.c" -o script -lm
  expect_status 0 parlance run ./solver input.dat
}

# commands_of PAGE. A reader lets a background run start before the next command, and so do we.
commands_of() {
  awk '/^```/ { inside = $0 == "```sh"; next }
    inside && !/^\.\/dev / {
      if (!/&$/) { print; next }
      print "touch keep-going; trap \"rm keep-going; wait\" EXIT"
      print
      started = /^parlance/ ? "parlance steer $! status >/dev/null 2>&1" : "[ $(cat /proc/$!/comm) != bash ]"
      print "until " started "; do kill -0 $!; sleep 0.05; done"
    }' "$1"
}

mkdir prepared
(cd prepared && prepare)
pages=0
for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
  name=$(basename "$page" .md)
  commands_of "$page" >"$name.sh"
  [[ -s $name.sh && $name != tutorial ]] || continue
  [[ $name != @(attaching|kernel) ]] || may_attach || continue
  cp -a prepared "$name"
  (cd "$name" && bash -ex -o pipefail "../$name.sh" </dev/null >"$OUT" 2>"$ERR") ||
    fail "$name.md: $(tail -n 6 "$ERR")"
  pages=$((pages + 1))
done
((pages >= 10)) || fail "only $pages pages have commands"
