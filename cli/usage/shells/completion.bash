# Completion of parlance for bash. `parlance --complete` knows the commands; see cli/completion.h.
# shellcheck shell=bash

# Bash breaks words at = and :, so this joins them again. Sets `words` up to the cursor, and
# `starts` to where each begins in COMP_WORDS.
_parlance_read_words() {
  local rest=${COMP_LINE:0:COMP_POINT} i piece space
  for ((i = 0; i <= COMP_CWORD; i++)); do
    space=${rest%%[![:space:]]*}
    rest=${rest#"$space"}
    piece=${COMP_WORDS[i]-}
    ((i < COMP_CWORD)) || piece=$rest
    rest=${rest#"$piece"}
    if [[ $space ]] || ((i == 0)); then words+=("$piece") starts+=("$i"); else words[-1]+=$piece; fi
  done
}

# _parlance_offer_paths COMPGEN_OPTION...
_parlance_offer_paths() {
  compopt -o filenames 2>/dev/null
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

# _parlance_offer_command PLACE
_parlance_offer_command() {
  if declare -F _command_offset >/dev/null; then
    _command_offset "${starts[$1]}"
  elif (($1 == ${#words[@]} - 1)); then
    _parlance_offer_paths -c
  else
    _parlance_offer_paths -f
  fi
}

_parlance() {
  local current=$2 words=() starts=() names=() kind text quotes=yes
  COMPREPLY=()
  _parlance_read_words
  while IFS=$'\t' read -r -u 3 kind text _; do
    case $kind in
    word) names+=("$text") ;;
    files) quotes= && _parlance_offer_paths -f -X "!$text" -o plusdirs ;;
    folders) _parlance_offer_paths -d ;;
    command) _parlance_offer_command "$text" ;;
    esac
  done 3< <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  # Only what follows the last break is replaced. Bash quotes it if paths are offered too.
  local kept=${words[-1]%"$current"}
  kept=${kept#--*=}
  [[ $kept != [\'\"] ]] || kept='' quotes=''
  for text in "${names[@]}"; do
    text=${text#"$kept"}
    [[ ! $quotes ]] || printf -v text %q "$text"
    COMPREPLY+=("$text")
  done
}

complete -F _parlance parlance
