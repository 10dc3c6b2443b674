/* The one table of compiler flags, for gcc and clang together. */
#include "instrumenter/wrapper/flags.h"

#include <stdbool.h>
#include <string.h>

static const char narrow[] = "only 64-bit programs can be profiled";
static const char freestanding[] = "the runtime needs a hosted program";
static const char coverage[] = "probes would show up in the coverage figures";
static const char profile_guided[] = "probes would not match the compiler's own profile";
static const char modules[] = "modules cannot be instrumented";
static const char offloading[] = "code for an accelerator cannot be instrumented";
static const char unusual_text[] = "the pass needs a standard preprocessor's output";

// clang-format off
#define ACTS(name, shape, routes, effect) {name, SHAPE_##shape, routes, EFFECT_##effect, NULL}
#define REFUSES(name, shape, why) {name, SHAPE_##shape, TO_COMPILER, EFFECT_NONE, why}
#define NO_CODE(name, shape) ACTS(name, shape, TO_NONE, NO_CODE)
#define USERS_ONLY(name, shape) ACTS(name, shape, TO_NONE, NONE)
#define PREPROCESS(name, shape) ACTS(name, shape, TO_PREPROCESS, NONE)
#define COMPILER(name, shape) ACTS(name, shape, TO_COMPILER, NONE)
#define LANGUAGE(name, shape) ACTS(name, shape, TO_COMPILER | TO_PARSE, NONE)
#define CODE(name, shape) ACTS(name, shape, TO_COMPILE | TO_LINK, NONE)
#define LINK(name, shape) ACTS(name, shape, TO_LINK, NONE)
#define SIDE_FILES(name, shape) ACTS(name, shape, TO_SIDE_FILES, NONE)

const struct flag flag_table[] = {
    /* The command makes no code, or asks a question. */
    NO_CODE("-E", EXACT), NO_CODE("-S", EXACT), NO_CODE("-M", EXACT), NO_CODE("-MM", EXACT),
    NO_CODE("-fsyntax-only", EXACT), NO_CODE("-###", EXACT), NO_CODE("--version", EXACT),
    NO_CODE("-dumpversion", EXACT), NO_CODE("-dumpfullversion", EXACT),
    NO_CODE("-dumpmachine", EXACT), NO_CODE("-dumpspecs", EXACT), NO_CODE("--help", PREFIX),
    NO_CODE("-help", EXACT), NO_CODE("--target-help", EXACT), NO_CODE("-print-", PREFIX),
    NO_CODE("--print-", PREFIX), NO_CODE("--analyze", EXACT), NO_CODE("--precompile", EXACT),
    NO_CODE("-emit-", PREFIX), NO_CODE("--preprocess", EXACT), NO_CODE("--assemble", EXACT),
    NO_CODE("--dependencies", EXACT), NO_CODE("--user-dependencies", EXACT),
    NO_CODE("-fdriver-only", EXACT), NO_CODE("-fmodule-only", EXACT),
    NO_CODE("-fmodule-header", PREFIX), NO_CODE("-show", PREFIX), NO_CODE("--show", PREFIX),
    NO_CODE("-compile-info", EXACT), NO_CODE("-link-info", EXACT), NO_CODE("-emit-pch", XCLANG),

    /* Dependency files, diagnostics and reports describe the user's source, so only the user's
     * command makes them. */
    USERS_ONLY("-MD", EXACT), USERS_ONLY("-MMD", EXACT), USERS_ONLY("-MP", EXACT),
    USERS_ONLY("-MG", EXACT), USERS_ONLY("-MV", EXACT), USERS_ONLY("-MF", EITHER),
    USERS_ONLY("-MT", EITHER), USERS_ONLY("-MQ", EITHER), USERS_ONLY("-MJ", EITHER),
    USERS_ONLY("--write-dependencies", EXACT), USERS_ONLY("--write-user-dependencies", EXACT),
    USERS_ONLY("-W", PREFIX), USERS_ONLY("-pedantic", PREFIX), USERS_ONLY("--pedantic", PREFIX),
    USERS_ONLY("-R", PREFIX), USERS_ONLY("-v", EXACT), USERS_ONLY("--verbose", EXACT),
    USERS_ONLY("-H", EXACT), USERS_ONLY("-Q", EXACT), USERS_ONLY("-time", PREFIX),
    USERS_ONLY("-fdiagnostics-", PREFIX), USERS_ONLY("-fcolor-diagnostics", EXACT),
    USERS_ONLY("-fmessage-length=", PREFIX), USERS_ONLY("-fmax-errors=", PREFIX),
    USERS_ONLY("-ferror-limit=", PREFIX), USERS_ONLY("-fanalyzer", PREFIX),
    USERS_ONLY("-fdump-", PREFIX), USERS_ONLY("-fopt-info", PREFIX),
    USERS_ONLY("-fsave-optimization-record", PREFIX), USERS_ONLY("-foptimization-record-", PREFIX),
    USERS_ONLY("-ftime-", PREFIX), USERS_ONLY("-fmem-report", PREFIX),
    USERS_ONLY("-fproc-stat-report", PREFIX), USERS_ONLY("-save-stats", PREFIX),
    USERS_ONLY("-aux-info", SEPARATE), USERS_ONLY("--serialize-diagnostics", SEPARATE),
    USERS_ONLY("-serialize-diagnostics", SEPARATE), USERS_ONLY("-dependency-file", SEPARATE),
    USERS_ONLY("-dependency-file", XCLANG),

    /* These would change the form of the preprocessed text, or hide a header behind its
     * precompiled form. */
    USERS_ONLY("-P", EXACT), USERS_ONLY("-C", EXACT), USERS_ONLY("-CC", EXACT),
    USERS_ONLY("-dD", EXACT), USERS_ONLY("-dI", EXACT), USERS_ONLY("-dM", EXACT),
    USERS_ONLY("-dN", EXACT), USERS_ONLY("-dU", EXACT), USERS_ONLY("-fdirectives-only", EXACT),
    USERS_ONLY("-frewrite-includes", EXACT), USERS_ONLY("-fuse-line-directives", EXACT),
    USERS_ONLY("-fminimize-whitespace", EXACT), USERS_ONLY("-fworking-directory", EXACT),
    USERS_ONLY("-fpch-", PREFIX), USERS_ONLY("-include-pch", XCLANG),

    /* Settled once the text is preprocessed. Clang's -E puts the header in place of -include-
     * pch. */
    PREPROCESS("-D", EITHER), PREPROCESS("-U", EITHER), PREPROCESS("-I", EITHER),
    PREPROCESS("-A", EITHER), PREPROCESS("-F", EITHER), PREPROCESS("-include", EITHER),
    PREPROCESS("-include", XCLANG), PREPROCESS("-include-pch", SEPARATE),
    PREPROCESS("-imacros", EITHER), PREPROCESS("-isystem", EITHER),
    PREPROCESS("-isystem-after", SEPARATE), PREPROCESS("-cxx-isystem", EITHER),
    PREPROCESS("-iquote", EITHER), PREPROCESS("-idirafter", EITHER), PREPROCESS("-iprefix", EITHER),
    PREPROCESS("-iwithprefix", EITHER), PREPROCESS("-iwithprefixbefore", EITHER),
    PREPROCESS("-iwithsysroot", EITHER), PREPROCESS("-isysroot", EITHER),
    PREPROCESS("-imultilib", EITHER), PREPROCESS("-imultiarch", EITHER),
    PREPROCESS("-ivfsoverlay", EITHER), PREPROCESS("-nostdinc", PREFIX),
    PREPROCESS("-nostdlibinc", EXACT), PREPROCESS("-nobuiltininc", EXACT),
    PREPROCESS("-undef", EXACT), PREPROCESS("-Xpreprocessor", SEPARATE),
    PREPROCESS("-finput-charset=", PREFIX), PREPROCESS("--include", LONG),
    PREPROCESS("--imacros", LONG), PREPROCESS("--include-directory", LONG),
    PREPROCESS("--define-macro", LONG), PREPROCESS("--undefine-macro", LONG),

    /* Everywhere. -Wno- stays because newer compilers make errors of some warnings despite -w. */
    COMPILER("-Wno-", PREFIX), COMPILER("-B", EITHER), COMPILER("--sysroot", LONG),
    COMPILER("--param", LONG), COMPILER("--std", LONG), COMPILER("--config", LONG),
    COMPILER("--specs", LONG), COMPILER("-specs", SEPARATE), COMPILER("-target", SEPARATE),
    COMPILER("-arch", SEPARATE), COMPILER("-gcc-toolchain", SEPARATE),
    COMPILER("-resource-dir", LONG), COMPILER("-mllvm", SEPARATE), COMPILER("-Xclang", SEPARATE),
    COMPILER("-wrapper", SEPARATE), COMPILER("-foffload=disable", EXACT),

    /* They change how the language parses, and the pass's Clang knows them. */
    LANGUAGE("-fopenmp-simd", EXACT), LANGUAGE("-fopenmp-version=", PREFIX),
    LANGUAGE("-fms-extensions", EXACT), LANGUAGE("-fno-ms-extensions", EXACT),
    LANGUAGE("-fdeclspec", EXACT), LANGUAGE("-fblocks", EXACT), LANGUAGE("-fenable-matrix", EXACT),
    LANGUAGE("-fsigned-char", EXACT), LANGUAGE("-funsigned-char", EXACT),
    LANGUAGE("-fno-signed-char", EXACT), LANGUAGE("-fno-unsigned-char", EXACT),
    LANGUAGE("-fshort-enums", EXACT), LANGUAGE("-fno-short-enums", EXACT),
    LANGUAGE("-fshort-wchar", EXACT), LANGUAGE("-fno-short-wchar", EXACT),
    LANGUAGE("-fpack-struct", PREFIX), LANGUAGE("-mms-bitfields", EXACT),
    LANGUAGE("-mlong-double-", PREFIX), LANGUAGE("-faccess-control", EXACT),
    LANGUAGE("-fno-access-control", EXACT), LANGUAGE("-fchar8_t", EXACT),
    LANGUAGE("-fno-char8_t", EXACT), LANGUAGE("-fcoroutines", EXACT),
    LANGUAGE("-fexceptions", EXACT), LANGUAGE("-fno-exceptions", EXACT), LANGUAGE("-frtti", EXACT),
    LANGUAGE("-fno-rtti", EXACT), LANGUAGE("-fno-operator-names", EXACT),
    LANGUAGE("-fgnu-keywords", EXACT), LANGUAGE("-fno-gnu-keywords", EXACT),
    LANGUAGE("-fasm", EXACT), LANGUAGE("-fno-asm", EXACT), LANGUAGE("-fgnu89-inline", EXACT),
    LANGUAGE("-fsized-deallocation", EXACT), LANGUAGE("-fno-sized-deallocation", EXACT),
    LANGUAGE("-faligned-new", EXACT), LANGUAGE("-fno-aligned-new", EXACT),
    LANGUAGE("-ftemplate-depth=", PREFIX), LANGUAGE("-fconstexpr-depth=", PREFIX),
    LANGUAGE("-fconstexpr-steps=", PREFIX), LANGUAGE("-fbracket-depth=", PREFIX),

    /* Code generation alone. */
    CODE("-Wa,", PREFIX), CODE("-Xassembler", SEPARATE), CODE("-g", PREFIX),

    /* The linker's. */
    LINK("-l", EITHER), LINK("-L", EITHER), LINK("-Wl,", PREFIX), LINK("-Xlinker", SEPARATE),
    LINK("-T", EITHER), LINK("-Ttext", SEPARATE), LINK("-Tdata", SEPARATE), LINK("-Tbss", SEPARATE),
    LINK("-u", SEPARATE), LINK("-e", SEPARATE), LINK("-z", SEPARATE), LINK("-rpath", SEPARATE),
    LINK("--entry", LONG), LINK("--library-directory", LONG), LINK("--for-linker", LONG),
    LINK("-shared", PREFIX), LINK("-static", PREFIX), LINK("-rdynamic", EXACT), LINK("-pie", EXACT),
    LINK("-no-pie", EXACT), LINK("-r", EXACT), LINK("-s", EXACT), LINK("-nostdlib", PREFIX),
    LINK("-nostartfiles", EXACT), LINK("-nodefaultlibs", EXACT), LINK("-fuse-ld=", PREFIX),
    LINK("--ld-path=", PREFIX),

    /* Side files that must agree with the object. */
    SIDE_FILES("-gsplit-dwarf", PREFIX), SIDE_FILES("-fstack-usage", EXACT),
    SIDE_FILES("-fcallgraph-info", PREFIX), SIDE_FILES("-save-temps", PREFIX),
    SIDE_FILES("--save-temps", PREFIX), SIDE_FILES("-dumpdir", SEPARATE),
    SIDE_FILES("-dumpbase", SEPARATE), SIDE_FILES("-dumpbase-ext", SEPARATE),

    /* The wrapper acts on these. */
    ACTS("-c", EXACT, TO_NONE, NO_LINK),
    ACTS("--compile", EXACT, TO_NONE, NO_LINK),
    ACTS("-o", EITHER, TO_NONE, OUTPUT),
    ACTS("--output", LONG, TO_NONE, OUTPUT),
    ACTS("-x", EITHER, TO_NONE, LANGUAGE),
    ACTS("--language", LONG, TO_NONE, LANGUAGE),
    ACTS("-Wp,", PREFIX, TO_NONE, PREPROCESSOR_LIST),
    ACTS("-g", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-g1", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-g2", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-g3", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-ggdb", PREFIX, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-gdwarf", PREFIX, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-gline-tables-only", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-gmlt", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-glldb", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-gfull", EXACT, TO_COMPILE | TO_LINK, DEBUG_ON),
    ACTS("-g0", EXACT, TO_COMPILE | TO_LINK, DEBUG_OFF),
    ACTS("-ggdb0", EXACT, TO_COMPILE | TO_LINK, DEBUG_OFF),
    ACTS("-flto", EXACT, TO_COMPILER, LTO_ON),
    ACTS("-flto=", PREFIX, TO_COMPILER, LTO_ON),
    ACTS("-fno-lto", EXACT, TO_COMPILER, LTO_OFF),
    ACTS("-frandom-seed=", PREFIX, TO_COMPILER, SEED),
    ACTS("-masm=intel", EXACT, TO_COMPILER, PORTABLE),
    ACTS("-ffile-prefix-map=", PREFIX, TO_COMPILER, PREFIX_MAP),
    ACTS("-fdebug-prefix-map=", PREFIX, TO_COMPILER, PREFIX_MAP),
    ACTS("-ffile-compilation-dir=", PREFIX, TO_COMPILER, FOLDER),
    ACTS("-fdebug-compilation-dir", LONG, TO_COMPILER, FOLDER),

    /* Flags that begin like one above and are not of its kind. */
    COMPILER("-object", PREFIX), COMPILER("-openmp", PREFIX),

    /* These forbid instrumenting. */
    REFUSES("-m16", EXACT, narrow), REFUSES("-m32", EXACT, narrow), REFUSES("-mx32", EXACT, narrow),
    REFUSES("-ffreestanding", EXACT, freestanding), REFUSES("-mcmodel=kernel", EXACT, freestanding),
    REFUSES("--coverage", EXACT, coverage), REFUSES("-coverage", EXACT, coverage),
    REFUSES("-ftest-coverage", EXACT, coverage), REFUSES("-fprofile-arcs", EXACT, coverage),
    REFUSES("-fcoverage-mapping", EXACT, coverage),
    REFUSES("-fprofile-generate", PREFIX, profile_guided),
    REFUSES("-fprofile-instr-generate", PREFIX, profile_guided),
    REFUSES("-fcs-profile-generate", PREFIX, profile_guided),
    REFUSES("-fprofile-use", PREFIX, profile_guided),
    REFUSES("-fprofile-instr-use", PREFIX, profile_guided),
    REFUSES("-fbranch-probabilities", EXACT, profile_guided),
    REFUSES("-fmodules", EXACT, modules), REFUSES("-fmodules-ts", EXACT, modules),
    REFUSES("-fcxx-modules", EXACT, modules), REFUSES("-fmodule-file=", PREFIX, modules),
    REFUSES("-fmodule-mapper=", PREFIX, modules), REFUSES("-fmodule-output", PREFIX, modules),
    REFUSES("-fprebuilt-module-path=", PREFIX, modules),
    REFUSES("-foffload=", PREFIX, offloading), REFUSES("-fopenmp-targets=", PREFIX, offloading),
    REFUSES("--offload-arch=", PREFIX, offloading), REFUSES("-fopenacc", EXACT, offloading),
    REFUSES("-fsycl", EXACT, offloading),
    REFUSES("-traditional-cpp", EXACT, unusual_text),
    REFUSES("-fpreprocessed", EXACT, unusual_text),

    {0},
};

static const struct flag unknown = COMPILER("-", PREFIX);
// clang-format on

static bool fits(const struct flag *flag, char *const *words) {
  if (flag->shape == SHAPE_XCLANG)
    return strcmp(words[0], "-Xclang") == 0 && words[1] && strcmp(words[1], flag->name) == 0;
  size_t length = strlen(flag->name);
  if (strncmp(words[0], flag->name, length) != 0) return false;
  char next = words[0][length];
  if (flag->shape == SHAPE_PREFIX || flag->shape == SHAPE_EITHER) return true;
  return !next || (flag->shape == SHAPE_LONG && next == '=');
}

static struct flag_match take_value(const struct flag *flag, char *const *words) {
  if (flag->shape == SHAPE_XCLANG) {
    bool has_value = words[2] && strcmp(words[2], "-Xclang") == 0 && words[3];
    return (struct flag_match){flag, has_value ? 4 : 2, has_value ? words[3] : ""};
  }
  const char *rest = words[0] + strlen(flag->name);
  if (flag->shape == SHAPE_EXACT || flag->shape == SHAPE_PREFIX)
    return (struct flag_match){flag, 1, rest};
  if (*rest) return (struct flag_match){flag, 1, flag->shape == SHAPE_LONG ? rest + 1 : rest};
  return (struct flag_match){flag, words[1] ? 2 : 1, words[1]};
}

/* Of two entries that fit, the longer name says more; an exact one says more than a prefix. */
static size_t precision(const struct flag *flag) {
  size_t length = strlen(flag->name) + (flag->shape == SHAPE_XCLANG ? strlen("-Xclang") : 0);
  return (2 * length) + (flag->shape != SHAPE_PREFIX);
}

struct flag_match flag_find(char *const *words) {
  const struct flag *best = &unknown;
  for (const struct flag *flag = flag_table; flag->name; flag++)
    if (fits(flag, words) && precision(flag) > precision(best)) best = flag;
  return take_value(best, words);
}
