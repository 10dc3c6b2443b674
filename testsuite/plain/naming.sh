# shellcheck shell=bash
# Builds the programs whose comments say which names they must get, and checks their profiles.
source "$(dirname "$0")/../check.sh"

# expect_names SOURCE [REGEX]: checks the `keeps` on the lines that match, in p.parlance.
expect_names() {
  sqlite3 p.parlance "SELECT n.line || ' ' || n.name || ': ' || coalesce(a.element_type, '')
    FROM array a JOIN noun n ON n.id = a.noun ORDER BY n.line" >seen
  grep -nE "${2:-keeps}" "$HERE/programs/$1" | grep -E '(//|!) keeps' |
    awk -F'keeps ' '{ for (i = 2; i <= NF; i++) { sub(/[,;].*/, "", $i); print $1 + 0, $i } }' >wanted
  [[ -s wanted ]] || fail "$1 expects nothing"
  ! grep -vxFf seen wanted >missing || fail "$BUILT lacks: $(cat missing)"$'\n'"but has: $(cat seen)"
}

# build SOURCE COMPILER FLAGS...
build() {
  BUILT=$*
  cp "$HERE/programs/$1" .
  [[ -e use.o ]] || gcc -c -fPIC "$HERE/programs/use.c"
  "$2" -g "${@:3}" "$1" use.o -o program
}

profile() { expect_status 0 "$PARLANCE" run -o p.parlance ./program; }

expect_note() { expect_output "$1" sqlite3 p.parlance 'SELECT * FROM note'; }

# check SOURCE COMPILER FLAGS...
check() {
  build "$@"
  profile
  expect_names "$1"
  rm "$1"
  profile
  BUILT="$BUILT, without source," expect_names "$1" 'also without source'
}
