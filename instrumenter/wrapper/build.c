/* `parlance build`: runs a command with shims for the compilers first on PATH.
 *
 * CMake and configure write a compiler's full path into the build tree, so the shims must outlive
 * the command. They live in the user's cache, in a folder named after what it holds. */
#include "instrumenter/wrapper/wrapper.h"

#include "instrumenter/wrapper/journal.h"
#include "instrumenter/wrapper/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_USAGE = 2, FOLDER_NAME_LENGTH = 16 };

static void find_compilers_in(const char *folder, GHashTable *names) {
  g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
  for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(*folder ? folder : ".", name, NULL);
    if (compiler_deserves_shim(name) && access(path, X_OK) == 0)
      g_hash_table_add(names, g_strdup(name));
  }
}

static int compare_names(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Only compilers that exist get a shim, or a configure script would find ones that do not. */
static char **find_compilers(const char *path) {
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_auto(GStrv) folders = g_strsplit(path, ":", 0);
  for (char **folder = folders; *folder; folder++) find_compilers_in(*folder, names);
  guint count = 0;
  g_autofree gpointer *keys = g_hash_table_get_keys_as_array(names, &count);
  qsort((void *)keys, count, sizeof *keys, compare_names);
  return g_strdupv((char **)keys);
}

/* Builds that run at the same time may fill the same folder. */
static bool fill_shim_folder(const char *folder, char **names, const char *self) {
  g_autofree char *mark = g_build_filename(folder, SHIM_FOLDER_MARK, NULL);
  if (strchr(folder, ':') || g_mkdir_with_parents(folder, ACCESSPERMS) != 0 ||
      !scratch_write(mark, "", 0))
    return false;
  for (; *names; names++) {
    g_autofree char *shim = g_build_filename(folder, *names, NULL);
    if (symlink(self, shim) != 0 && access(shim, X_OK) != 0) return false;
  }
  return true;
}

static char *make_shims(const char *path, const char *scratch) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  if (!self) return NULL;
  g_auto(GStrv) names = find_compilers(path);
  g_autofree char *list = g_strjoinv(" ", names);
  g_autofree char *contents = g_strconcat(self, " ", list, NULL);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents, -1);
  hash[FOLDER_NAME_LENGTH] = '\0';
  g_autofree char *lasting = g_build_filename(g_get_user_cache_dir(), "parlance", hash, NULL);
  if (g_path_is_absolute(lasting) && fill_shim_folder(lasting, names, self))
    return g_steal_pointer(&lasting);
  g_autofree char *passing = g_build_filename(scratch, "shims", NULL);
  if (!fill_shim_folder(passing, names, self)) return NULL;
  (void)fprintf(stderr,
                "parlance: cannot write %s, so a compiler path that this build records will not "
                "last; set XDG_CACHE_HOME\n",
                lasting);
  return g_steal_pointer(&passing);
}

static bool prepare_environment(const char *scratch, const char *journal) {
  const char *old_path = g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin:/bin";
  g_autofree char *shims = make_shims(old_path, scratch);
  if (!shims || !scratch_write(journal, "", 0)) return false;
  g_autofree char *path = g_strconcat(shims, ":", old_path, NULL);
  return g_setenv("PATH", path, TRUE) && g_setenv(JOURNAL_VARIABLE, journal, TRUE);
}

static bool run_build(char **argv, const char *scratch) {
  g_autofree char *journal = g_build_filename(scratch, "journal", NULL);
  if (!prepare_environment(scratch, journal) || !process_start_command(argv, NULL)) return false;
  journal_print_summary(journal, process_finish_command());
  return true;
}

int wrapper_build(int argc, char **argv) {
  if (argc < 1) {
    (void)fputs("parlance: no command to build with; try `parlance build make`\n", stderr);
    return STATUS_USAGE;
  }
  process_hold_signals();
  g_autofree char *scratch = scratch_create(NULL);
  bool ran = scratch && run_build(argv, scratch);
  if (scratch) scratch_remove(scratch);
  if (ran) return process_exit_status();
  (void)fputs("parlance: cannot write temporary files; set TMPDIR to a writable folder\n", stderr);
  return EXIT_FAILURE;
}
