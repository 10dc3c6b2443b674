/* A run locks a file among its segments, and the kernel unlocks it however the run ends. */
#include "cli/profiles/leftovers.h"

#include "cli/usage/message.h"
#include "format/segment.h"

#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not every shared file system shows one host another's locks. */
static char *claim_path(const char *segment_folder) {
  return g_strdup_printf("%s/run-on-%s", segment_folder, g_get_host_name());
}

void leftovers_claim(const char *segment_folder, const char *profile) {
  g_autofree char *path = claim_path(segment_folder), *name = g_path_get_basename(profile);
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return;
  int held = move_past_streams(file);
  if (held >= 0 && flock(held, LOCK_EX) == 0) dprintf(held, "%s", name);
}

bool leftovers_has_segments(const char *segment_folder) {
  g_autoptr(GDir) folder = g_dir_open(segment_folder, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *path = g_build_filename(segment_folder, name, NULL);
    struct stat status;
    if (g_str_has_suffix(name, SEGMENT_SUFFIX) && stat(path, &status) == 0 && status.st_size)
      return true;
  }
  return false;
}

/* The name is written under the lock, so a claim without one is still being made. */
static char *abandoned_profile(const char *segment_folder) {
  g_autofree char *path = claim_path(segment_folder);
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return NULL;
  char name[NAME_MAX + 1] = "";
  bool is_abandoned = flock(file, LOCK_SH | LOCK_NB) == 0 && read(file, name, NAME_MAX) > 0;
  close(file);
  return is_abandoned && leftovers_has_segments(segment_folder) ? g_strdup(name) : NULL;
}

static char *path_in(const char *folder, const char *name) {
  return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

char *leftovers_advice(const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    if (!g_str_has_prefix(name, PRIVATE_SEGMENTS_PREFIX)) continue;
    g_autofree char *segments = path_in(folder, name);
    g_autofree char *profile_name = abandoned_profile(segments);
    if (!profile_name) continue;
    g_autofree char *profile = path_in(folder, profile_name);
    g_autofree char *from = shell_word(segments), *to = shell_word(profile);
    return g_strdup_printf("an earlier run did not get to write its profile; recover it with "
                           "'parlance merge -o %s %s', and then remove that folder",
                           to, from);
  }
  return NULL;
}
