/* Temporary files, and atomic replacement of outputs. */
#include "instrumenter/wrapper/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static char *create_under(const char *parent) {
  g_autofree char *absolute = g_canonicalize_filename(parent, NULL);
  g_autofree char *folder = g_build_filename(absolute, "parlance-XXXXXX", NULL);
  return g_mkdtemp(folder) ? g_steal_pointer(&folder) : NULL;
}

char *scratch_create(const char *parent) {
  if (parent) g_mkdir_with_parents(parent, 0777);
  char *folder = create_under(parent ? parent : g_get_tmp_dir());
  return folder ? folder : create_under("/tmp");
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *file,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk) {
  (void)remove(path);
  return 0;
}

void scratch_remove(const char *folder) {
  nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool scratch_write(const char *path, const char *bytes, size_t size) {
  /* GLib 2.74 would keep the end of a longer file. */
  if (truncate(path, 0) != 0 && errno != ENOENT) return false;
  return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

bool scratch_copy(const char *from, const char *to) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, NULL);
  return file &&
         scratch_write(to, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

/* A copy made beside the target is on its file system, and inherits its folder's group. */
static bool install_by_copy(const char *from, const char *target, mode_t mode) {
  g_autofree char *folder = g_path_get_dirname(target);
  g_autofree char *sibling = g_build_filename(folder, ".parlance-XXXXXX", NULL);
  int file = g_mkstemp(sibling);
  if (file < 0) return false;
  close(file);
  if (scratch_copy(from, sibling) && chmod(sibling, mode) == 0 && rename(sibling, target) == 0)
    return true;
  unlink(sibling);
  return false;
}

bool scratch_install(const char *from, const char *output) {
  g_autofree char *target = realpath(output, NULL);
  struct stat plain;
  return target && stat(target, &plain) == 0 && S_ISREG(plain.st_mode) &&
         install_by_copy(from, target, plain.st_mode & ALLPERMS);
}
