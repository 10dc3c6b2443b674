#!/bin/bash
# `parlance top` in a real terminal.
source "$(dirname "$0")/../check.sh"
source "$HERE/going.sh"

terminal() { tmux -S "$SCRATCH/tmux" -f /dev/null "$@"; }
press() { terminal send-keys "$@"; }
shows() { terminal capture-pane -p -J >"$OUT" && grep -aEq -- "$1" "$OUT"; }
leads() { shows '^array ' && [[ $(grep -a -A1 '^array ' "$OUT" | tail -1) == "$1 "* ]]; }
hides() { ! shows "$1"; }
is_restored() {
  shows "^status $1\$" && [[ -s after && $(terminal display -p '#{alternate_on}') == 0 ]] &&
    cmp -s before after
}

# open_top [VARIABLE=VALUE]
open_top() {
  rm -f after
  terminal respawn-pane -k "stty -g >before; env $* '$PARLANCE' top $RUN --window 0.6 --interval 0.2
    echo status \$?; stty -g >after; exec sleep 200"
}

expect_refusal 'is no window' "$PARLANCE" top --window 0
expect_refusal 'is no interval' "$PARLANCE" top --interval soon
expect_refusal 'not being profiled' "$PARLANCE" top $$

start "$PARLANCE" run ./phases $'\e]2;title\a\e[2J\xff'
eventually prints_json '.rows[0].name == "early"' "$PARLANCE" report "$RUN" --format json
SHELL=/bin/sh terminal new-session -d -x 100 -y 24 'exec sleep 200'
open_top
eventually leads early
expect_match "^pid $RUN .*phases .*title" "$OUT"
eventually shows '^parallel for +phases.c:10 '
expect_match '^last [0-9.]+ s: 2 threads, [0-9]+ % waiting' "$OUT"
[[ $(terminal display -p '#{pane_title}') != title ]] || fail "the command's escape got through"
terminal capture-pane -p -e >"$OUT"
expect_match $'\e\\[36m' "$OUT"

# What the window has left behind is gone, though it is still much of the run.
touch second
eventually leads late
eventually hides '^early '
expect_match '^late .* ~[0-9.]+ [KMG]iB' "$OUT"

press 5 s
eventually shows 'sort: self'
expect_match '^phases.c:17 +visit_late' "$OUT"
press '?'
eventually shows 'quit; the run goes on'
terminal resize-window -x 34 -y 10
eventually shows 'more below'
press End
eventually shows 'marks an estimate'
press 2
eventually leads late
expect_no_match 'allocated at' "$OUT"
terminal resize-window -x 2 -y 1
terminal resize-window -x 100 -y 24
press q
eventually is_restored 0

open_top NO_COLOR=1
eventually leads late
terminal capture-pane -p -e >"$OUT"
expect_no_match $'\e\\[([0-9]+;)*3[1-7]m' "$OUT"
kill -TERM "$(pgrep -P "$(terminal display -p '#{pane_pid}')" -x parlance)"
eventually is_restored 143

open_top
expect_output '^late ' "$PARLANCE" top --window 0.3
expect_no_match $'\e' "$OUT"
eventually leads late
finish
eventually shows 'the run has ended \(exited with status 0\)'
expect_match 'phases.parlance' "$OUT"
press q
eventually is_restored 0
eventually no_snapshot_is_left
