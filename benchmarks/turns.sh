# shellcheck shell=bash
# Runs the variants of a round in short turns: one has the machine, and the others are stopped.
#
# A shared machine's speed drifts by a tenth within seconds. Whole runs, one after another, each meet
# another speed. Turns are long enough to fill the caches, and short enough for all to meet the same.
# A sleep goes on through the others' turns, and so counts for too little.

TURN_SECONDS=0.1

# signal_family SIGNAL PID: parents first, so that a stopped one starts no child that is missed.
# A process group would not do, since mpirun gives each rank its own. Adds them to `signalled`.
signal_family() {
  local list child children
  kill "-$1" "$2" 2>/dev/null || return 0
  signalled+=("$2")
  for list in "/proc/$2"/task/*/children; do
    children=()
    { read -ra children <"$list"; } 2>/dev/null || true
    for child in "${children[@]}"; do signal_family "$1" "$child"; done
  done
}

# start_stopped FOLDER ROUND RUNNER VARIANT: leaves its id in $!. When the run ends, its status is in
# FOLDER/VARIANT.status, and a line on the descriptor $endings cuts its turn short.
start_stopped() {
  local state=''
  rm -f "$1/$4.status"
  {
    local status=0
    kill -STOP $BASHPID
    ("$3" "$4" "$2") </dev/null >"$1/$4.$2.out" 2>"$1/$4.err" {endings}>&- || status=$?
    echo $status >"$1/$4.status"
    echo >&"$endings"
  } &
  until [[ $state == *') T '* ]]; do read -r state <"/proc/$!/stat"; done
}

# A parent that has ended would no longer lead to its children.
end_runs() {
  local pid signalled=()
  for pid in "${running[@]}"; do signal_family STOP "$pid"; done
  kill -TERM "${signalled[@]}" 2>/dev/null || true
  kill -CONT "${signalled[@]}" 2>/dev/null || true
}

# give_turn FOLDER VARIANT
give_turn() {
  local pid=${running[$2]} start=${EPOCHREALTIME/[^0-9]/} signalled=() status
  signal_family CONT "$pid"
  read -rt "$TURN_SECONDS" -u "$endings" || true
  signal_family STOP "$pid"
  ((spent[$2] += ${EPOCHREALTIME/[^0-9]/} - start))
  [[ -s $1/$2.status ]] || return 0
  signal_family CONT "$pid"
  unset "running[$2]"
  status=$(<"$1/$2.status")
  ((status == 0)) || fail "the $2 run exited with status $status; see $1/$2.err"
}

# measure_in_turns FOLDER ROUND RUNNER VARIANT...
# Calls `RUNNER VARIANT ROUND`, and adds "ROUND VARIANT MICROSECONDS" lines to FOLDER/times. Each
# round starts one variant later than the last.
measure_in_turns() (
  local variants=("${@:4}") variant endings turn
  local -A running=() spent=()
  trap end_runs EXIT
  rm -f "$1/endings"
  mkfifo "$1/endings"
  exec {endings}<>"$1/endings"
  for variant in "${variants[@]}"; do
    start_stopped "$1" "$2" "$3" "$variant"
    running[$variant]=$!
  done
  for ((turn = $2; ${#running[@]}; turn++)); do
    variant=${variants[turn % ${#variants[@]}]}
    [[ ! ${running[$variant]:-} ]] || give_turn "$1" "$variant"
  done
  for variant in "${variants[@]}"; do echo "$2 $variant ${spent[$variant]}"; done >>"$1/times"
)
