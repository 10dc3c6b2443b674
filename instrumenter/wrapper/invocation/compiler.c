/* Finds the real compiler, and keeps wrappers, shims and launchers from calling each other for
 * ever. */
#include "instrumenter/wrapper/invocation/compiler.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NESTED_VARIABLE "PARLANCE_WRAPPING"
#define OWN_PREFIX "parlance-"

static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", NULL};

static bool matches(const char *pattern, const char *name) {
  return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

bool compiler_deserves_shim(const char *name) {
  if (!strstr(name, "cc") && !strpbrk(name, "+89xC") && !strstr(name, "clang") &&
      !strstr(name, "fort"))
    return false;
  return !g_str_has_prefix(name, OWN_PREFIX) &&
         matches("^((.+-)?(gcc|gfortran|cc|[gc]\\+\\+|clang(\\+\\+)?)(-[0-9.]+)?|c89|c99|ic(x|px)|"
                 "amdclang(\\+\\+)?|craycc|(cray)?CC|mpi(f90|fort|cc|CC|cxx|c\\+\\+|icx|icpx)(\\.["
                 "a-z]+)?)$",
                 name);
}

bool compiler_is_known(const char *word) {
  const char *name = basename(word);
  return strcmp(name, "parlance") == 0 || g_strv_contains(launchers, name) ||
         compiler_deserves_shim(name) ||
         matches("(cc|CC|cxx|\\+\\+|clang|fortran|flang(-new)?|mpif(77|90|ort)|^ic(x|px|pc)|"
                 "^if(x|ort)|^f(77|95)|^nvc)(-?[0-9.]+|-mp-[0-9.]+|-posix|-win32|\\.[a-z]+)?$",
                 name);
}

static bool is_shim_folder(const char *folder) {
  g_autofree char *mark = g_build_filename(folder, SHIM_FOLDER_MARK, NULL);
  return access(mark, F_OK) == 0;
}

static bool is_this_program(const char *path) {
  struct stat file;
  struct stat self;
  return stat(path, &file) == 0 && stat("/proc/self/exe", &self) == 0 &&
         file.st_dev == self.st_dev && file.st_ino == self.st_ino;
}

bool compiler_is_parlance(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  return is_shim_folder(folder) || is_this_program(path);
}

static bool is_link_to_launcher(const char *path) {
  g_autofree char *target = realpath(path, NULL);
  return target && g_strv_contains(launchers, basename(target));
}

static void drop_shims_from_path(void) {
  if (!g_getenv("PATH")) return;
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH"), ":", 0);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (char **folder = folders; *folder; folder++)
    if (!is_shim_folder(*folder)) g_strv_builder_add(builder, *folder);
  g_auto(GStrv) kept = g_strv_builder_end(builder);
  g_autofree char *path = g_strjoinv(":", kept);
  g_setenv("PATH", path, TRUE);
}

/* The name stays as typed where a plain search finds the same file, since compilers print it. A
 * nested call also passes over ccache's links, as ccache may be what called it. NULL if there is
 * nothing but Parlance of that name. */
static char *search_path(const char *name, bool is_nested) {
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", 0);
  bool passed_over = false;
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *path = g_build_filename(**folder ? *folder : ".", name, NULL);
    if (access(path, X_OK) != 0 || g_file_test(path, G_FILE_TEST_IS_DIR)) continue;
    if (!compiler_is_parlance(path) && !(is_nested && is_link_to_launcher(path)))
      return g_strdup(passed_over ? path : name);
    passed_over = true;
  }
  return passed_over ? NULL : g_strdup(name);
}

static char *real_compiler(const char *word, bool is_nested) {
  const char *name = basename(word);
  if (g_str_has_prefix(name, OWN_PREFIX)) return search_path(name + strlen(OWN_PREFIX), is_nested);
  /* A shim knows its own compiler, and only passes a nested call on to it. */
  if (name != word && !is_this_program(word)) return g_strdup(word);
  return search_path(name, is_nested);
}

struct invocation compiler_resolve(char *const *argv) {
  struct invocation invocation = {.is_nested = g_getenv(NESTED_VARIABLE) != NULL};
  g_setenv(NESTED_VARIABLE, "1", TRUE);
  drop_shims_from_path();

  GPtrArray *words = g_ptr_array_new();
  for (; argv[1] && argv[1][0] != '-'; argv++) {
    if (g_strv_contains(launchers, basename(*argv)))
      g_ptr_array_add(words, *argv);
    else if (strcmp(basename(*argv), "parlance") != 0)
      break;
  }
  size_t compiler_index = words->len;
  char *compiler = real_compiler(*argv, invocation.is_nested);
  g_ptr_array_add(words, compiler ? compiler : *argv);
  do g_ptr_array_add(words, *++argv);
  while (*argv);

  invocation.words = (char **)g_ptr_array_free(words, FALSE);
  invocation.compiler = compiler;
  invocation.arguments = invocation.words + compiler_index + 1;
  return invocation;
}
