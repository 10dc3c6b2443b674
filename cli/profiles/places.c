/* The home comes first, since a cluster's hosts share it, and it outlasts the job. */
#include "cli/profiles/places.h"

#include "format/segment.h"

#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { SMALL_RUN_BYTES = 1 << 20, USUAL_RUN_BYTES = 64 << 20 };

static bool is_own_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* Another user could have taken the name in a public folder. */
static bool is_private(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* Under sudo, HOME may be another user's. */
static char **candidates(void) {
  const char *const shared[] = {"/var/tmp", "/tmp", "/dev/shm", g_get_tmp_dir()};
  const char *state = g_get_user_state_dir();
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_autofree char *in_home = g_build_filename(state, "parlance", NULL);
  if (*state == '/' && (is_own_folder(state) || is_own_folder(g_get_home_dir())))
    g_strv_builder_add(paths, in_home);
  for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
    g_autofree char *path = g_strdup_printf("%s/parlance-runs-%u", shared[i], geteuid());
    if (*path == '/') g_strv_builder_add(paths, path);
  }
  return g_strv_builder_end(paths);
}

char **places_existing(void) {
  g_auto(GStrv) all = candidates();
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  for (char **path = all; *path; path++)
    if (is_private(*path)) g_strv_builder_add(paths, *path);
  return g_strv_builder_end(paths);
}

static char *nearest_real_path(const char *path) {
  char *real = realpath(path, NULL);
  g_autofree char *parent = g_path_get_dirname(path);
  return real || g_str_equal(parent, path) ? real : nearest_real_path(parent);
}

bool places_is_inside(const char *path, const char *folder) {
  g_autofree char *outer = realpath(folder, NULL);
  g_autofree char *inner = outer ? nearest_real_path(path) : NULL;
  if (!inner || !g_str_has_prefix(inner, outer)) return false;
  return !outer[1] || !inner[strlen(outer)] || inner[strlen(outer)] == '/';
}

/* A program may walk or clean its working folder, its TMPDIR, and the folders that it is given. */
static bool is_in_sight(const char *place, char **command) {
  const char *temporary = g_getenv("TMPDIR");
  if (places_is_inside(place, ".") || (temporary && places_is_inside(place, temporary)))
    return true;
  for (char **word = command; word && *word; word++)
    if (g_file_test(*word, G_FILE_TEST_IS_DIR) && places_is_inside(place, *word)) return true;
  return false;
}

/* Some file systems give no size at all, and only root may use the blocks that are set aside. */
static bool has_room(const char *folder, uint64_t bytes) {
  struct statvfs disk;
  return statvfs(folder, &disk) || !disk.f_blocks ||
         (geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize >= bytes;
}

bool places_is_usable(const char *folder) {
  return access(folder, W_OK) == 0 && has_room(folder, SMALL_RUN_BYTES);
}

/* Only a trial shows a quota, or that files cannot be mapped. */
static bool can_hold_segment(const char *place) {
  g_autofree char *path = g_build_filename(place, "trial-XXXXXX", NULL);
  int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
  if (file < 0) return false;
  struct segment_header header = {0};
  void *mapping = write(file, &header, sizeof header) == sizeof header
                      ? mmap(NULL, sizeof header, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
  if (mapping != MAP_FAILED) munmap(mapping, sizeof header);
  bool is_closed = close(file) == 0;
  unlink(path);
  return is_closed && mapping != MAP_FAILED;
}

static bool make(const char *place) {
  return g_mkdir_with_parents(place, 0700) == 0 && is_private(place) && access(place, W_OK) == 0;
}

char *places_choose(char **command) {
  g_auto(GStrv) all = candidates();
  for (char **place = all; *place; place++)
    if (!is_in_sight(*place, command) && make(*place) && has_room(*place, USUAL_RUN_BYTES) &&
        can_hold_segment(*place))
      return realpath(*place, NULL);
  for (char **place = all; *place; place++)
    if (!is_in_sight(*place, command) && make(*place) && has_room(*place, SMALL_RUN_BYTES))
      return realpath(*place, NULL);
  for (char **place = all; *place; place++)
    if (make(*place) && has_room(*place, SMALL_RUN_BYTES)) return realpath(*place, NULL);
  return NULL;
}
