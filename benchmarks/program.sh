# shellcheck shell=bash
# Loads, builds and runs a program to be measured.
#
# A file in programs/ describes one with three functions. The first two run in its folder:
#   fetch_source          puts its source and input there
#   build_program CC...   builds it with the given compiler command
#   set_command PERCENT   sets the array COMMAND, which does about that share of the usual work,
#                         if the program can be scaled, and LAUNCHER, if it needs one such as mpirun
# If parts of its output vary, such as timings, it also defines the filter steady_output.
# It is skipped unless all commands in its array NEEDS are installed.

COMMAND=() LAUNCHER=() NEEDS=()

steady_output() { cat; }

copy_own_source() { cp "$ROOT/benchmarks/programs/$1" .; }

# percent_of COUNT PERCENT, and at least 1.
percent_of() { echo $(($1 * $2 < 100 ? 1 : $1 * $2 / 100)); }

# cxx_of CC: the C++ compiler that goes with a C compiler.
cxx_of() { sed -E 's|clang([^/]*)$|clang++\1|; s|gcc([^/]*)$|g++\1|; s,(^|/)cc$,\1c++,' <<<"$1"; }

all_programs() { basename -s .sh "$ROOT"/benchmarks/programs/*.sh; }

program_file() {
  local file=$1
  [[ $1 == *.sh ]] || file=$ROOT/benchmarks/programs/$1.sh
  [[ -f $file ]] || fail "there is no program '$1'; choose from: $(all_programs | xargs)"
  realpath "$file"
}

# build_in FOLDER CC...
build_in() {
  mkdir -p "$1"
  (cd "$1" && fetch_source && build_program "${@:2}") >"$1.log" 2>&1 ||
    fail "could not fetch or build the program; see $1.log"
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
  rm -rf "$3"
  build_in "$3/plain" "$2"
  build_in "$3/instrumented" "$(basename "$PARLANCE")" "$2"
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
