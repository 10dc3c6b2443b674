/* A reader must get past the file's own mode, and those of the folders above it. The folders that
 * are above the copy too guard both alike. */
#include "nvmodel/profile/readers.h"

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

/* With one, the mode no longer tells who gets past. */
static bool has_access_list(const char *path) {
  return getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
}

/* The bits of a mode that COPY may keep, as far as PATH is concerned. */
static mode_t allowed_by(const char *path, const char *copy, gid_t copys_group) {
  struct stat status;
  if (stat(path, &status) || has_access_list(path)) return S_IRWXU;
  bool is_folder = S_ISDIR(status.st_mode);
  if (!(status.st_mode & (is_folder ? S_IXGRP : S_IRGRP))) return S_IRWXU;
  if (status.st_mode & (is_folder ? S_IXOTH : S_IROTH)) return ACCESSPERMS;
  return status.st_gid == copys_group && !has_access_list(copy) ? S_IRWXU | S_IRWXG : S_IRWXU;
}

static bool is_above(const char *folder, const char *path) {
  return g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
}

int readers_limit(const char *copy, const char *original) {
  struct stat status;
  if (stat(copy, &status) || !S_ISREG(status.st_mode)) return 0;
  g_autofree char *real_copy = realpath(copy, NULL), *path = realpath(original, NULL);
  mode_t allowed = path && real_copy ? ACCESSPERMS : S_IRWXU;
  for (; path && real_copy && *path && !is_above(path, real_copy); *strrchr(path, '/') = '\0')
    allowed &= allowed_by(path, copy, status.st_gid);
  if (!(status.st_mode & ACCESSPERMS & ~allowed)) return 0;
  return chmod(copy, status.st_mode & allowed) ? errno : 0;
}
