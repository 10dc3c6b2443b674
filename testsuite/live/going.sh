# shellcheck shell=bash
# Keeps phases.c running while a test looks at it.

export OMP_WAIT_POLICY=passive TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"
"$PARLANCE" gcc -O2 -g -fopenmp "$HERE/phases.c" -o phases

clean_up() {
  touch "$SCRATCH/work/stop"
  [[ ! -S $SCRATCH/tmux ]] || tmux -S "$SCRATCH/tmux" kill-server 2>/dev/null || true
  wait
  rm -rf "$SCRATCH"
}
trap clean_up EXIT

# eventually COMMAND...
eventually() {
  local limit=$((SECONDS + ${PATIENCE:-60}))
  until "$@"; do
    ((SECONDS < limit)) || fail "never true: $*; last seen: $(cat "$OUT" "$ERR")"
    sleep 0.1
  done
}

# is_true FILTER COMMAND...
is_true() { "${@:2}" >"$OUT" 2>"$ERR" && jq -e "$1" "$OUT" >/dev/null; }

# start COMMAND...: sets $RUN.
start() {
  rm -f stop second
  "$@" >output 2>summary &
  RUN=$!
}

finish() {
  touch stop
  wait "$RUN" || fail "the run failed: $(cat summary)"
}

no_snapshot_is_left() { [[ -z $(compgen -G "$TMPDIR/parlance-live-*") ]]; }
