/* Chooses and opens profiles on behalf of the subcommands. */
#include "cli/profiles/files.h"

#include "cli/profiles/leftovers.h"
#include "cli/usage/message.h"
#include "nvmodel/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_later(struct timespec a, struct timespec b) {
  return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

char *files_newest_profile(void) {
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
  char *path = file ? g_strdup(file) : files_newest_profile();
  g_autofree char *folder = g_path_get_dirname(file ? file : ".");
  g_autofree char *advice = leftovers_advice(folder);
  if (advice && (!path || access(path, F_OK))) die(STATUS_FAILED, "%s", advice);
  if (advice) say("%s", advice);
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

/* Returns zero or an errno. */
static int write_and_close(FILE *out, const char *bytes, size_t size) {
  if (!out) return errno;
  int error = fwrite(bytes, 1, size, out) == size ? 0 : errno;
  return fclose(out) && !error ? errno : error;
}

/* Through a draft, so that a full disk leaves neither half a page nor less than there was. */
static int replace_file(const char *name, const char *bytes, size_t size) {
  char resolved[PATH_MAX];
  const char *path = realpath(name, resolved) ? resolved : name;
  g_autofree char *folder = g_path_get_dirname(path);
  struct stat status;
  bool exists = lstat(path, &status) == 0;
  if (exists && (!S_ISREG(status.st_mode) || access(path, W_OK) || access(folder, W_OK)))
    return write_and_close(fopen(path, "we"), bytes, size);
  g_autofree char *draft = g_build_filename(folder, ".parlance-draft-XXXXXX", NULL);
  int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  if (exists) fchmod(file, status.st_mode & ACCESSPERMS);
  int error = write_and_close(fdopen(file, "w"), bytes, size);
  if (!error && rename(draft, path)) error = errno;
  if (error) unlink(draft);
  return error;
}

/* One that we cannot open may be newer than we are. */
static bool may_be_profile(const char *path) {
  return files_is_profile(path) ||
         (g_str_has_suffix(path, PROFILE_SUFFIX) && g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

int files_save(const char *path, const char *bytes, size_t size) {
  if (strcmp(path, "-") == 0) {
    fwrite(bytes, 1, size, stdout);
    return finish_output();
  }
  if (may_be_profile(path)) files_die_unwritable(path, "it is a profile");
  signal(SIGXFSZ, SIG_IGN);
  int error = replace_file(path, bytes, size);
  if (error) files_die_unwritable(path, strerror(error));
  say("wrote %s", path);
  return 0;
}

_Noreturn void files_die_unwritable(const char *path, const char *cause) {
  die(STATUS_FAILED, "cannot write '%s': %s; choose another file with -o", path, cause);
}
