/* Finds and opens profiles on behalf of the subcommands. */
#include "cli/profiles/files.h"

#include "cli/usage/message.h"
#include "nvmodel/profile/profile.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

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

sqlite3 *files_open_profile(const char *path) {
  char *error = NULL;
  sqlite3 *profile = profile_open(path, &error);
  if (!profile) die(STATUS_FAILED, "%s", error);
  return profile;
}

struct rows *files_query(sqlite3 *database, const char *sql) {
  char *error = NULL;
  struct rows *rows = rows_query(database, sql, &error);
  if (!rows) die(STATUS_FAILED, "%s", error);
  return rows;
}

bool files_is_profile(const char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return false;
  g_autofree char *error = NULL;
  sqlite3_close(profile_open(path, &error));
  return !error;
}

int files_finish(sqlite3 *database, bool is_written, const char *error) {
  if (!is_written) die(STATUS_FAILED, "%s", error);
  int status = finish_output();
  sqlite3_close(database);
  return status;
}

char *files_with_suffix(const char *profile, const char *suffix) {
  size_t length = strlen(profile);
  if (g_str_has_suffix(profile, PROFILE_SUFFIX)) length -= strlen(PROFILE_SUFFIX);
  return g_strdup_printf("%.*s%s", (int)length, profile, suffix);
}
