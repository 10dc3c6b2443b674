#!/usr/bin/env bash
# options.sh DESCRIBE: holds the table of flags to gcc's and Clang's own lists of options.
source "$(dirname "$0")/../check.sh"
DESCRIBE=$1

# gcc lists its options without their shapes, so it is asked whether each swallows the next word.
# Those of the families -W, -f and -m that do so are in --help=separate.
gcc_options() {
  local option
  gcc --completion=-f | sed 's/^-f/--/' | sort -u >respelled
  {
    gcc --completion=- | grep -Ev '^(-[Wfmg]|--(param|warn|machine|no-|debug))|=.' | sort -u |
      comm -23 - respelled
    gcc --help=separate | awk '/^  -/ { sub(/<.*/, "", $1); print $1 }'
    printf '%s\n' --param --std --machine
  } | grep -Ev '=$|^-+(help|version|target-help|dump(specs|[a-z]*version|machine))' | sort -u |
    while read -r option; do
      gcc -### -c "$option" next.word last.word >said 2>&1 || true
      if grep -q 'warning: next.word: linker input' said; then
        echo "$option 0"
      elif grep -q 'warning: last.word: linker input' said; then
        echo "$option 1"
      fi
    done
}

# Each option of the driver, with its number of words, its group and the option that it stands for.
clang_options() {
  awk -F', ' '
    /^PREFIX/ { has_both[substr($1, 8)] = /"-"/ && /"--"/ }
    /^OPTION/ && / DefaultVis/ && $4 !~ /Group|Input|Unknown|Remaining/ {
      name = $2; gsub(/"/, "", name); sub(/^\//, "-", name)
      words = $4 == "MultiArg" ? $10 : $4 ~ /Separate/
      spelling[$3] = name
      row[name] = words " " $5; alias[name] = $7 == "nullptr" ? $6 : ""
      if (has_both[substr($1, 8)]) row[name ~ /^--/ ? substr(name, 2) : "-" name] = row[name]
    }
    END { for (name in row) print name, row[name], spelling[alias[name]] }
  ' /usr/lib/llvm-19/include/clang/Driver/Options.inc
}

gcc_options >gcc
clang_options >clang
(($(grep -c ' 1$' gcc) > 50 && $(grep -c '^[^ ]* 1 ' clang) > 150)) || fail "the lists were not read"
cut -d' ' -f1 gcc clang | sort -u | tee names | "$DESCRIBE" >table
cut -d' ' -f1 table | cmp - names

# Where the two differ, a word after the option is a value: gcc's -R takes one, and Clang's is idle.
awk '
  FILENAME == "table" { words[$1] = $2; routes[$1] = $3; makes_code[$1] = $4; names_output[$1] = $5; next }
  { if ($2 > wanted[$1] + 0) wanted[$1] = $2; else wanted[$1] += 0 }
  $3 == "Action_Group" && $1 !~ /^(-c|--compile)$/ && makes_code[$1] { print $1 " makes no code" }
  $1 ~ /^--/ && $4 && $1 !~ /=$/ && $4 !~ /=$/ && routes[$1] != routes[$4] { print $1 " is not routed as " $4 }
  END {
    for (name in wanted) {
      is_whole = name !~ /[=-]$/ || wanted[name]
      if (is_whole && makes_code[name] && words[name] != wanted[name])
        print name " takes " wanted[name] " words, not " words[name]
      if (names_output[name] && name !~ /^(-o|--output=?)$/) print name " is taken for -o"
    }
  }' table gcc clang | sort >faults
[[ ! -s faults ]] || fail "$(cat faults)"
