# shellcheck shell=bash
# Keeps phases.c running while a test looks at it.

export OMP_WAIT_POLICY=passive TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"
"$PARLANCE" gcc -O2 -g -fopenmp "$HERE/phases.c" -o phases

clean_up() {
  touch "$SCRATCH/work/stop"
  [[ ! -S $SCRATCH/tmux ]] || tmux -S "$SCRATCH/tmux" kill-server 2>/dev/null || true
  wait
}
at_exit clean_up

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
