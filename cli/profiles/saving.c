/* Replaces a file in one step where its folder allows that, and never a profile. */
#include "cli/profiles/saving.h"

#include "cli/profiles/files.h"
#include "cli/usage/message.h"
#include "nvmodel/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
  g_autofree char *draft = g_build_filename(folder, DRAFT_PATTERN, NULL);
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

int save_bytes(const char *path, const char *bytes, size_t size) {
  if (strcmp(path, "-") == 0) {
    fwrite(bytes, 1, size, stdout);
    return finish_output();
  }
  if (may_be_profile(path)) die_unwritable(path, "it is a profile");
  signal(SIGXFSZ, SIG_IGN);
  int error = replace_file(path, bytes, size);
  if (error) die_unwritable(path, strerror(error));
  say("wrote %s", path);
  return 0;
}

void draft_begin(struct draft *draft, const char *complaint) {
  *draft = (struct draft){.complaint = complaint};
  draft->out = open_memstream(&draft->bytes, &draft->size);
  if (!draft->out) die(STATUS_FAILED, "%s", complaint);
}

int draft_save(struct draft *draft, const char *path) {
  if (fclose(draft->out)) die(STATUS_FAILED, "%s", draft->complaint);
  int status = save_bytes(path, draft->bytes, draft->size);
  free(draft->bytes);
  return status;
}

_Noreturn void die_unwritable(const char *path, const char *cause) {
  die(STATUS_FAILED, "cannot write '%s': %s; choose another file with -o", path, cause);
}
