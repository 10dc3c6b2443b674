#!/usr/bin/env bash
# exact.sh GENERATOR FIRST LAST: for each seed, every exact count equals the program's own tally, and
# no bytes that the program moved are given as zero. So that marking every array does not pass, a
# quarter must be exact, and all of those of a negative seed. The language, the compiler, the
# optimisation level and the way in which the plain code is linked go round with the seed.
generator=$(realpath "$1")
source "$(dirname "$0")/../check.sh"

languages=(c c++) compilers=(gcc g++ clang-19 clang++-19) levels=(-O2 -O0 -O2 -O3 -O2)
flags=(-w -fopenmp -I"$HERE/programs" -isystem "$HERE/programs/system")

# part FOLDER NAME SOURCE FLAG COMPILER...: an archive, so that a program links only what it calls.
part() {
  mkdir -p "$1"
  "${@:5}" "${flags[@]}" -fPIC "$4" -c "$HERE/programs/$3" -o "$1/$2.o"
  ar rcs "$1/lib$2.a" "$1/$2.o"
}

parts() {
  part "$1" probed probed.c -DPROBED "${@:3}"
  part "$1" relay probed.c -DRELAY "${@:3}"
  part "$1" names plain.c -DNAMES gcc "$2"
  part "$1" plain plain.c -DPLAIN gcc "$2"
  part "$1" library plain.c -DLIBRARY gcc "$2"
}

parts naive -DNAIVE gcc -DNAIVE
part naive tally tally.c -DNAIVE gcc
parts archives -O2 "$PARLANCE" gcc -O2
mkdir shared
for name in names plain library; do gcc -shared "archives/$name.o" -o "shared/lib$name.so"; done
libraries=('-Wl,--as-needed' -lprobed -lrelay -lnames -lplain -llibrary)

# shellcheck disable=SC2016 # jq expands these.
compare='$tally[] as $own | [.rows[] | select(.name | test("(^|[.:])\($own.name)$"))] as $rows
  | if ($rows | length) > 1 then "wrong: several rows for \($own.name)"
    elif $rows == [] then "unseen"
    else $rows[0] | "\(tojson) for \($own | tojson)" as $both
      | if .exact and [.bytes_read, .bytes_written] != [$own.read, $own.written] then "wrong: \($both)"
        elif .bytes_read == 0 and $own.read > 0 or .bytes_written == 0 and $own.written > 0
        then "wrong: \($both)"
        elif $own.read + $own.written == 0 then "unseen"
        elif .exact then "exact" else "marked" end
    end'

for ((seed = $2; seed <= $3; seed++)); do
  turn=${seed#-}
  language=${languages[turn % 2]} compiler=${compilers[turn % 2 + turn / 2 % 3 % 2 * 2]}
  source=mixed.${language/c++/cpp} folders=(-Larchives)
  ((turn / 2 % 2 == turn % 2)) || folders=(-Lshared "-Wl,-rpath,$PWD/shared" -Larchives)
  "$generator" $seed "$language" >"$source"
  "${compilers[turn % 2]}" "${flags[@]}" -DNAIVE "$source" -Lnaive "${libraries[@]}" -ltally -o tallied
  ./tallied >tally.json || (($? == 3))
  PARLANCE_STRICT=1 PARLANCE_PORTABLE=$((seed % 7 == 0)) expect_status 0 "$PARLANCE" "$compiler" \
    "${levels[turn % 5]}" "${flags[@]}" "$source" "${folders[@]}" "${libraries[@]}" -o mixed
  OMP_WAIT_POLICY=passive capture "$PARLANCE" run -o mixed.parlance ./mixed
  ((STATUS == 0 || STATUS == 3)) || fail "seed $seed ends with status $STATUS: $(cat "$ERR")"
  "$PARLANCE" report mixed.parlance --format json 2>"$ERR" |
    jq '.rows |= map({name, bytes_read, bytes_written, exact})' |
    jq -r --slurpfile tally tally.json "$compare" | sed "s/\$/ (seed $seed)/" >>verdicts
  rm mixed.parlance
done
cut -d ' ' -f 1 verdicts | sort | uniq -c
expect_no_match '^wrong|^marked \(seed -' verdicts
expect_match '^exact' verdicts
(($(grep -c ^exact verdicts) * 4 >= $(grep -vc ^unseen verdicts))) || fail "too few arrays are exact"
