/* Chooses and opens profiles on behalf of the subcommands. */
#include "cli/files.h"

#include "cli/message.h"
#include "nvmodel/profile.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_later(struct timespec a, struct timespec b) {
  return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static char *newest_profile(void) {
  g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
  char *newest = NULL;
  struct timespec latest = {0};
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    struct stat status;
    if (!g_str_has_suffix(name, PROFILE_SUFFIX) || stat(name, &status)) continue;
    if (!S_ISREG(status.st_mode) || (newest && !is_later(status.st_mtim, latest))) continue;
    g_free(newest);
    newest = g_strdup(name);
    latest = status.st_mtim;
  }
  return newest;
}

char *files_choose_profile(const char *file) {
  char *path = file ? g_strdup(file) : newest_profile();
  if (!path)
    die(STATUS_FAILED, "no *" PROFILE_SUFFIX " file in this folder; name a profile, or make one "
                       "with 'parlance run PROGRAM'");
  return path;
}

sqlite3 *files_open_profile(const char *path) {
  char *error = NULL;
  sqlite3 *profile = profile_open(path, &error);
  if (!profile) die(STATUS_FAILED, "%s", error);
  return profile;
}

bool files_is_profile(const char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return false;
  char *error = NULL;
  sqlite3 *profile = profile_open(path, &error);
  bool opened = profile != NULL;
  free(error);
  sqlite3_close(profile);
  return opened;
}

int files_save(const char *path, const char *bytes, size_t size) {
  if (strcmp(path, "-") == 0) {
    fwrite(bytes, 1, size, stdout);
    return finish_output();
  }
  if (files_is_profile(path)) files_die_unwritable(path, "it is a profile");
  FILE *out = fopen(path, "w");
  if (!out) files_die_unwritable(path, strerror(errno));
  bool written = fwrite(bytes, 1, size, out) == size;
  if (fclose(out) || !written) files_die_unwritable(path, strerror(errno));
  say("wrote %s", path);
  return 0;
}

_Noreturn void files_die_unwritable(const char *path, const char *cause) {
  die(STATUS_FAILED, "cannot write '%s': %s; choose another file with -o", path, cause);
}
