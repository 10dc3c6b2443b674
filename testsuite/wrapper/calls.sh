#!/usr/bin/env bash
# The ways to call a compiler.
# shellcheck disable=SC2086 # $flags are several words.
source "$(dirname "$0")/project.sh"

test_several_sources() {
  expect_as_plain -O2 main.c sum.c
  expect_program ./a.out 2
  expect_as_plain -c main.c sum.c
  wrapped main.o sum.o -o prog
  expect_program ./prog 2
}

test_diagnostics_are_the_compilers() {
  echo 'int f(int *v) { int unused; return v[0]; }' >warns.c
  expect_as_plain -Wall -c warns.c
  expect_match unused "$ERR"
  expect_equal 1 "$(count_instrumented warns.o)"
  expect_failure_as_plain -Wall -Werror -c warns.c -o other.o
  expect_failure_as_plain -c missing.c
  expect_failure_as_plain -c warns.c -o missing/warns.o
  expect_failure_as_plain -c warns.c -fno-such-flag -o other.o
}

test_commands_without_code_are_untouched() {
  for flag in -E -MM -fsyntax-only --version -dumpmachine -S; do expect_as_plain "$flag" sum.c; done
  cmp sum.s "$PLAIN/sum.s"
  expect_as_plain -c sum.s
  cmp sum.o "$PLAIN/sum.o"
  expect_as_plain -c sum.c -o /dev/null
}

test_dependency_files() {
  expect_as_plain -MMD -MP -c sum.c
  expect_as_plain -Wp,-MMD,main.dep -c main.c
  cmp sum.d "$PLAIN/sum.d"
  cmp main.dep "$PLAIN/main.dep"
  expect_as_plain -MMD main.c sum.c -o prog
  diff -r --exclude=prog . "$PLAIN"
  expect_program ./prog 2
}

test_standard_input_and_x() {
  wrapped -x c - -x none main.c -o prog <sum.c
  expect_program ./prog 2
  cp sum.c sum.txt
  wrapped -c -x c sum.txt
  wrapped -x c <(cat main.c) -I. -x none sum.o -o piped
  expect_program ./piped 1
  expect_reason 'only once' piped
}

test_response_files_and_spaces() {
  mkdir 'my "sources"'
  (cd 'my "sources"' && write_project)
  echo "'my \"sources\"/sum.c' -o my\\ prog" >inner
  echo "-O1 @inner 'my \"sources\"/main.c'" >outer
  expect_as_plain @outer
  expect_program './my prog' 2
}

test_a_long_command_line() {
  seq -f '-L/nonexistent/folder/with/a/long/name/%g' 2500 >long
  wrapped @long main.c sum.c
  expect_program ./a.out 2
}

test_assembler_beside_c() {
  printf '.data\n.globl NAME\nNAME: .long 1\n.section .note.GNU-stack,"",%%progbits\n' >extra.S
  expect_as_plain -DNAME=chosen main.c extra.S sum.c
  expect_program ./a.out 2
  nm a.out >symbols
  expect_match chosen symbols
}

test_forced_and_precompiled_headers() {
  echo 'static const int start = 0;' >first.h
  sed -i 's/total = 0/total = start/' sum.c
  expect_as_plain -x c-header first.h -o first.h.gch
  expect_as_plain -include first.h main.c sum.c
  expect_program ./a.out 2
  [[ $FAMILY == clang ]] || return 0
  expect_as_plain -include-pch first.h.gch main.c sum.c
  expect_program ./a.out 2
}

test_libraries_and_link_modes() {
  wrapped -O2 -fPIC -shared sum.c -Wl,--no-undefined -o libsum.so
  expect_equal 1 "$(count_instrumented libsum.so)"
  wrapped main.c -L. -lsum -Wl,-rpath,"$PWD" -o dynamic
  expect_program ./dynamic 1
  for flags in -static '-flto -ffunction-sections -Wl,--gc-sections' -fsanitize=undefined; do
    expect_as_plain -O2 $flags main.c sum.c
    expect_program ./a.out 2
  done
}

test_a_cxx_driver_reads_c_as_cxx() {
  sed -i 's/^int printf/extern "C" &/' main.c
  "$PARLANCE" "$cxx" -w main.c sum.c
  expect_program ./a.out 2
}

test_a_header_that_gives_only_its_macros() {
  printf '#include <limits.h>\n#define START 0\nint data[4] = discarded;\n' >macros.h
  sed -i 's/total = 0/total = START/' sum.c
  expect_as_plain -imacros macros.h main.c sum.c
  expect_program ./a.out 2
}

test_module_flags() {
  printf 'export module m;\nexport int one() { return 1; }\n' >m.cpp
  printf 'import m;\nint two() { return 2 * one(); }\n' >user.cpp
  echo 'int two(); int v[1]; int main() { int module = v[0] = two(); return module - 2; }' >main.cpp
  echo 'm m.gcm' >map
  local flags=(-std=c++20 -fmodules-ts -fmodule-mapper=map) interface=()
  if [[ $FAMILY == clang ]]; then
    flags=(-std=c++20 -fprebuilt-module-path=.) interface=(-fmodule-output=m.pcm -x c++-module)
  fi
  "$PARLANCE" "$cxx" "${flags[@]}" "${interface[@]}" -c m.cpp
  "$PARLANCE" "$cxx" "${flags[@]}" -c user.cpp main.cpp
  "$cxx" m.o user.o main.o
  ./a.out
  expect_equal '1 1' "$(count_instrumented a.out) $(count_instrumented main.o)"
  expect_reason 'imports a module' user.o
}

test_a_vendors_flags() {
  cat >icx <<END
#!/usr/bin/env bash
while ((\$#)); do
  case \$1 in -xHost) ;; -vendor-mode) [[ \$2 == fast ]] && shift || exit ;; *) words+=("\$1") ;; esac
  shift
done
exec $cc "\${words[@]}"
END
  chmod +x icx
  "$PARLANCE" ./icx -xHost -vendor-mode fast main.c sum.c
  expect_program ./a.out 2
}

test_objects_are_reproducible() {
  for flags in -O2 -g '-g -flto' '-g -gsplit-dwarf'; do
    for copy in first.o second.o; do wrapped $flags -c sum.c; mv sum.o $copy; done
    cmp first.o second.o
    expect_no_match "$TMPDIR" first.o
  done
}

test_line_tables_name_the_source() {
  mkdir src
  (cd src && write_project)
  wrapped -O2 -g0 -c src/sum.c
  readelf --debug-dump=info sum.o >info
  expect_match 'DW_AT_name.*: src/sum.c$' info
}

test_side_files_belong_to_the_object() {
  mkdir out
  expect_as_plain -g -gsplit-dwarf -fstack-usage -c sum.c -o out/sum.o
  expect_equal 1 "$(count_instrumented out/sum.o)"
  expect_equal "$(readelf -wi -wN out/sum.o | grep -m1 'DWO ID')" \
    "$(readelf -wi out/sum.dwo 2>/dev/null | grep -m1 'DWO ID')"
  expect_as_plain -g -gsplit-dwarf main.c sum.c -o out/prog
  expect_program out/prog 2
  expect_as_plain -gsplit-dwarf -c main.c
  expect_as_plain -save-temps -c sum.c
  expect_match Parlance sum.s
}

test_the_output_keeps_its_mode() {
  umask 027
  wrapped -c sum.c
  wrapped main.c sum.o
  expect_equal '640 750' "$(stat -c %a sum.o a.out | xargs)"
}

test_one_word_names_and_double_wrapping() {
  "$PARLANCE-$cc" main.c sum.c -o one
  expect_program ./one 2
  "$PARLANCE" "$PARLANCE-$cc" main.c sum.c -o two
  expect_program ./two 2
  printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$PARLANCE" "$cc" >mycc
  chmod +x mycc
  "$PARLANCE" ./mycc main.c sum.c -o three
  expect_program ./three 2
  expect_refusal 'not found' "$PARLANCE" gcc-0.1 -c sum.c
}

test_a_forgotten_run_gets_a_hint() {
  wrapped main.c sum.c -o solver
  expect_refusal "'parlance run ./solver'" "$PARLANCE" ./solver
  expect_refusal "'parlance run ./solver ...'" "$PARLANCE" ./solver -c 3 input.dat
  cp solver fcc
  expect_refusal 'parlance run ./fcc' "$PARLANCE" ./fcc input.dat
  expect_refusal 'parlance run env' "$PARLANCE" env ./solver
  # Compilers go by any name, and may be instrumented.
  printf '#!/bin/sh\nexec %s "$@"\n' "$cc" >translate
  chmod +x translate
  expect_equal "$("$cc" -dumpmachine)" "$("$PARLANCE" ./translate -dumpmachine)"
  "$PARLANCE" ./translate main.c sum.c
  expect_program ./a.out 2
  expect_equal 6 "$("$PARLANCE" ./fcc --version)"
  cp translate configure
  expect_refusal 'parlance build ./configure' "$PARLANCE" ./configure --quiet
}

test_ccache_on_either_side() {
  for _ in miss hit; do
    "$PARLANCE" ccache "$cc" -c sum.c
    ccache "$PARLANCE-$cc" -c main.c
    wrapped main.o sum.o
    expect_program ./a.out 2
  done
  ccache "$cc" -c sum.c
  expect_equal 0 "$(count_instrumented sum.o)"
}

test_mpicc() {
  sed -i '1i #include <mpi.h>' sum.c
  OMPI_CC=$cc "$PARLANCE" build mpicc main.c sum.c 2>summary
  expect_program ./a.out 2
  expect_match 'instrumented 2 of 2 files' summary
}

run_tests
