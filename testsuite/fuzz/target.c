/* The list of targets, and the folders that they work in. */
#include "testsuite/fuzz/target.h"

#include "nvmodel/profile/profile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct target targets[] = {
    {"tables", take_tables, true},       {"segments", take_segment, true},
    {"lines", take_line_program, false}, {"questions", take_question, false},
    {"commands", take_command, false},   {"rules", take_rule, false}};

static char *subject_folder, *scratch_folder;

static void remove_scratch(void) {
  g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) unlink(name);
  rmdir(scratch_folder);
}

const struct target *target_start(const char *name, const char *subject) {
  subject_folder = g_canonicalize_filename(subject, NULL);
  scratch_folder = g_dir_make_tmp("parlance-fuzz-XXXXXX", NULL);
  if (!scratch_folder || chdir(scratch_folder) != 0 || atexit(remove_scratch) != 0)
    g_error("cannot make a scratch folder");
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
    if (g_strcmp0(targets[i].name, name) == 0) return &targets[i];
  g_error("there is no target '%s'", name);
}

char *subject_path(const char *name) { return g_build_filename(subject_folder, name, NULL); }

GBytes *read_bytes(const char *path) {
  char *bytes;
  size_t size;
  if (!g_file_get_contents(path, &bytes, &size, NULL)) g_error("cannot read %s", path);
  return g_bytes_new_take(g_realloc(bytes, size), size);
}

void write_bytes(const char *path, GBytes *bytes) {
  size_t size;
  const char *data = g_bytes_get_data(bytes, &size);
  unlink(path); /* GLib 2.74 would keep the end of a longer file */
  if (!g_file_set_contents_full(path, data, (ssize_t)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
    g_error("cannot write %s", path);
}

char *text_of(GBytes *input) {
  size_t size;
  const char *data = g_bytes_get_data(input, &size);
  return g_strndup(size ? data : "", size ? strnlen(data, size) : 0);
}

sqlite3 *open_profile(const char *path) {
  char *error = NULL;
  sqlite3 *profile = profile_open(path, &error);
  if (!profile) g_error("%s", error);
  return profile;
}

FILE *nowhere(void) {
  static FILE *stream;
  if (!stream) stream = fopen("/dev/null", "we");
  return stream;
}
