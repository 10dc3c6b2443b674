#!/usr/bin/env bash
# --help, the manual page and completion agree with what the commands accept.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

PROFILE=$PWD/solver.parlance
make_profile "$PROFILE"

offered() { "$PARLANCE" --complete "$@" | awk -F '\t' '$1 == "word" { print $2 }'; }

test_every_command_and_option_is_described() {
  "$PARLANCE" --manual >parlance.1
  MANWIDTH=300 expect_status 0 man --warnings=w -l parlance.1
  expect_empty "$(cat "$ERR")"
  cp "$OUT" manual
  local command option example count=0
  for command in $(offered ''); do
    expect_output "^  $command " "$PARLANCE" --help
    expect_output "^usage: parlance $command\b" "$PARLANCE" "$command" --help
    "$PARLANCE" help "$command" | cmp - "$OUT"
    example=$(sed -n "/^examples:/,\$s/^  \(parlance $command\b\)/\1/p" "$OUT" | sed -n 1p)
    [[ $example ]] || fail "$command has no example"
    grep -qF -- "$example" manual || fail "the manual lacks: $example"
    for option in $(offered "$command" -- | sed /^--help$/d); do
      expect_match "^  (-., )?$option " "$OUT"
      expect_match "^ +(-., )?$option\b" manual
      count=$((count + 1))
    done
  done
  ((count >= 30)) || fail "only $count options"
  for section in 'EXIT STATUS' ENVIRONMENT FILES; do expect_match "^$section" manual; done
}

test_every_view_that_is_offered_is_accepted() {
  local view
  expect_status 0 "$PARLANCE" run --trace -o traced.parlance true
  for view in $(offered report --view ''); do
    expect_report ".view == \"$view\"" traced.parlance --view "$view"
  done
  expect_equal critical-path "$view"
}

test_a_mistyped_command_gets_a_suggestion() {
  expect_refusal "'reprot' is neither.*did you mean 'report'.*--help" "$PARLANCE" reprot x.parlance
  expect_refusal "did you mean 'diagnose'" "$PARLANCE" diagnosis x.parlance
  expect_refusal "did you mean '--version'" "$PARLANCE" --verison
  expect_refusal "compiler; see 'parlance --help'" "$PARLANCE" zzzzzzz
}

# expect_completions SETUP SHELL...
expect_completions() {
  make_profile 'my run.parlance'
  mkdir rules
  touch 'my notes.txt' rules.txt pages.c
  local typed=() wanted=() line words
  while IFS='|' read -r line words; do typed+=("parlance $line") wanted+=("[parlance]$words"); done <<'END'
diagn|[diagnose]
report --vi|[report][--view]
report --view lo|[report][--view][loops]
report --format=j|[report][--format=json]
map x --view no|[map][x][--view][nouns]
report my|[report][my run.parlance]
run -o my|[run][-o][my run.parlance]
array my\ run.parlance mesh.fi|[array][my run.parlance][mesh.field]
array 'my run.parlance' 'mesh.fi|[array][my run.parlance][mesh.field]
graph --noun mesh.fi|[graph][--noun][mesh.field]
run --exact parlan|[run][--exact][parlance]
run --budget=3 cat pag|[run][--budget=3][cat][pages.c]
gcc -c pag|[gcc][-c][pages.c]
END
  mkdir bin
  ln -s "$PARLANCE" bin/parlance
  PATH=$PWD/bin:/usr/bin:/bin python3 "$HERE/programs/press_tab.py" "$1" "${typed[@]}" -- "${@:2}" >seen
  printf '%s\n' "${wanted[@]}" | diff - seen
}

test_bash() { expect_completions "source '$ROOT/cli/usage/shells/completion.bash'" bash --norc; }

test_bash_with_its_completion_package() {
  local package=/usr/share/bash-completion/bash_completion
  [[ -e $package ]] || fail "bash-completion is missing; ./dev test installs it"
  expect_completions "source $package; source '$ROOT/cli/usage/shells/completion.bash'" bash --norc
}

test_zsh() {
  mkdir functions
  cp "$ROOT/cli/usage/shells/completion.zsh" functions/_parlance
  # shellcheck disable=SC2016 # zsh expands it.
  expect_completions 'bindkey -e; fpath=($PWD/functions $fpath); autoload compinit; compinit -uD' zsh -f
}

# The reader has left before the first byte, so the size of the output does not matter.
test_a_closed_pipe_is_quiet() {
  cp "$PROFILE" .
  "$PARLANCE" gcc -c "$HERE/programs/sum.c"
  mkfifo pipe
  # shellcheck disable=SC2094 # A pipe whose only reader is then closed.
  exec 3<>pipe 4>pipe 3<&-
  local words disposition status
  for words in --help --version --manual 'run --help' report 'report --format json' 'array field' \
    'ask seconds' 'diagnose --explain' 'html -o -' 'graph -o -' 'map sum.o' doctor; do
    for disposition in default:141 ignore:0; do
      status=0
      # shellcheck disable=SC2086 # They are several words.
      env "--${disposition%:*}-signal=PIPE" PATH=/nowhere "$PARLANCE" $words >&4 2>"$ERR" || status=$?
      [[ $status =~ ^(0|${disposition#*:})$ && ! -s $ERR ]] || fail "$words: $status, $(cat "$ERR")"
    done
  done
}

run_tests
