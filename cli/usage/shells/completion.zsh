#compdef parlance
# Completion of parlance for zsh. `parlance --complete` knows the commands; see cli/completion.h.

local line result=1 program=${${(Q)words[1]}/#\~\//$HOME/}
local -a lines fields names
lines=(${(f)"$($program --complete "${(@)words[2,CURRENT-1]}" "$QIPREFIX$PREFIX" 2>/dev/null)"})
[[ $lines[1] == command* ]] || compset -P 1 '--[^=]#='

for line in $lines; do
  fields=("${(@ps:\t:)line}")
  case $fields[1] in
  word) names+=("${${fields[2]//\\/\\\\}//:/\\:}${fields[3]:+:$fields[3]}") ;;
  files) _files -g "$fields[2](-.)" && result=0 ;;
  folders) _files -/ && result=0 ;;
  command)
    shift $fields[2] words
    ((CURRENT -= fields[2]))
    _normal
    return
    ;;
  esac
done
(($#names)) && _describe -t values argument names && result=0
return result
