# shellcheck shell=bash disable=SC2154 # benchmarks/run sets the options.
# Loads, builds and runs a program to be measured.
#
# A file in programs/ describes one with three functions. The first two run in its folder:
#   fetch_source          puts its source and input there
#   build_program CC...   builds it with the given compiler command
#   set_command PERCENT   sets the array COMMAND, which does about that share of the usual work,
#                         if the program can be scaled, and LAUNCHER, if it needs one such as mpirun
# If parts of its output vary, such as timings, it also defines the filter steady_output.
# It is skipped unless all commands in its array NEEDS are installed.
# Means and worst cases are taken within a GROUP, which it may name.

COMMAND=() LAUNCHER=() NEEDS=() GROUP=applications

steady_output() { cat; }

copy_own_source() { cp "$ROOT/benchmarks/programs/$1" .; }

# percent_of COUNT PERCENT, and at least 1.
percent_of() { echo $(($1 * $2 < 100 ? 1 : $1 * $2 / 100)); }

# side_for SIDE POWER PERCENT: the side that gives that share of work which grows with its power.
side_for() { awk "BEGIN { print int($1 * (($3 ? $3 : 0.01) / 100) ^ (1 / $2) + 0.5) }"; }

# cxx_of CC: the C++ compiler that goes with a C compiler.
cxx_of() { sed -E 's|clang([^/]*)$|clang++\1|; s|gcc([^/]*)$|g++\1|; s,(^|/)cc$,\1c++,' <<<"$1"; }

all_programs() { basename -s .sh "$ROOT"/benchmarks/programs/*.sh; }

program_file() {
  local file=$1
  [[ $1 == *.sh ]] || file=$ROOT/benchmarks/programs/$1.sh
  [[ -f $file ]] || fail "there is no program '$1'; choose from: $(all_programs | xargs)"
  realpath "$file"
}

# remarks_flag CC: makes it name the loops that it vectorises.
remarks_flag() {
  if [[ $("$1" --version) == *clang* ]]; then echo -Rpass=loop-vectorize; else echo -fopt-info-vec-optimized; fi
}

# build_in FOLDER CC...: so that one build serves all studies, it also leaves its wall, user and system
# time in FOLDER.seconds, the compiler's remarks in FOLDER.log, and the wrapper's files in FOLDER.kept.
build_in() {
  local TIMEFORMAT='%3R %3U %3S' remarks
  local -x PARLANCE_KEEP=$1.kept
  remarks=$(remarks_flag "${!#}")
  rm -rf "$1" "$1".{built,kept}
  mkdir -p "$1"
  (cd "$1" && fetch_source &&
    { time build_program with-flag "$remarks" "${@:2}" 2>&1; } 2>"$1.seconds") >"$1.log" 2>&1 ||
    fail "could not fetch or build the program; see $1.log"
  echo "$INVOCATION" >"$1.built"
}

# is_usable FOLDER: whether an earlier study made this build, or --reuse allows an older one.
is_usable() {
  [[ -e $1.built ]] && [[ $(<"$1.built") == "$INVOCATION" || $reuse == @(both|"${1##*/}") ]]
}

# prepare_program FILE COMPILER FOLDER: loads and builds it, or says why it is skipped and fails.
# Call it in a subshell, so that one program's functions never reach the next.
prepare_program() {
  local tool
  # shellcheck source=programs/seep.sh
  source "$1"
  for tool in "${NEEDS[@]}"; do
    command -v "$tool" >/dev/null && continue
    remark "$(basename "$1" .sh) is skipped, as $tool is not installed."
    return 1
  done
  is_usable "$3/plain" || build_in "$3/plain" "$2"
  is_usable "$3/instrumented" || build_in "$3/instrumented" "$(basename "$PARLANCE")" "$2"
}

# for_each_build STUDY FILE...: calls the function STUDY for each program and compiler, with $name,
# $cc, its name $compiler, $builds and an empty $folder.
# One program's failure does not cost the others their figures.
for_each_build() {
  local file compiler status=0
  for file in "${@:2}"; do
    for compiler in "${compilers[@]}"; do (study_build "$1" "$file" "$compiler") || status=1; done
  done
  return $status
}

study_build() {
  name=$(basename "$2" .sh) cc=$3 compiler=${3##*/}
  builds=$WORK/$name-$compiler
  folder=$builds/${1%_of}
  prepare_program "$2" "$cc" "$builds" || return 0
  GROUP=${group_of[$name]:-$GROUP}
  rm -rf "$folder"
  mkdir "$folder"
  set_command "$percent"
  "$1"
}

# run_once BUILD [TOOL...]: for a study that does not time it.
run_once() {
  (start_in "$builds/$1" "${@:2}") </dev/null >/dev/null 2>"$folder/err" ||
    fail "a run of the $1 build failed; see $folder/err"
}

# scales_between PERCENT PERCENT: whether the two commands differ.
scales_between() {
  [[ $(set_command "$1" && echo "${COMMAND[*]}") != $(set_command "$2" && echo "${COMMAND[*]}") ]]
}

# start_in FOLDER [TOOL...]: becomes the program, under the tool.
start_in() { cd "$1" && exec "${@:2}" "${LAUNCHER[@]}" "${COMMAND[@]}"; }

# ask_run PROFILE EXPRESSION: of the profile's `run` view.
ask_run() { sqlite3 -batch -readonly -init /dev/null "$1" "SELECT $2 FROM run" 2>/dev/null; }

# Remarks are printed under the table, each once.
remark() { echo "$*" >>"$WORK/remarks"; }

print_remarks() {
  if [[ -e $WORK/remarks ]]; then awk '!seen[$0]++' "$WORK/remarks"; fi
  rm -f "$WORK/remarks"
}
