/* Makes, inspects, copies and removes folders of segments. Only their headers are understood. */
#include "cli/profiles/segments.h"

#include "format/settings.h"
#include "instrumenter/wrapper/system/scratch.h"
#include "nvmodel/segments/segment_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *segments_make_folder(const char *parent) {
  g_autofree char *path = g_build_filename(parent, "." SEGMENTS_PREFIX "XXXXXX", NULL);
  return mkdtemp(path) ? g_steal_pointer(&path) : NULL;
}

char *segments_name_fallback(const char *folder, const char *parent) {
  g_autofree char *path =
      g_strconcat(parent, "/", basename(folder), "-" SEGMENT_FALLBACK_LINK, NULL);
  g_autofree char *link = g_build_filename(folder, SEGMENT_FALLBACK_LINK, NULL);
  return symlink(path, link) ? NULL : g_steal_pointer(&path);
}

/* It first loses its name, so that no other rank finds it half empty. */
void segments_remove_folder(const char *folder) {
  g_autofree char *link = g_build_filename(folder, SEGMENT_FALLBACK_LINK, NULL);
  g_autofree char *fallback = g_file_read_link(link, NULL);
  if (fallback) scratch_remove(fallback);
  g_autofree char *aside = g_strdup_printf("%s-removed-%d", folder, getpid());
  scratch_remove(rename(folder, aside) ? folder : aside);
}

struct segment_header segments_header(const char *path) {
  struct segment_header header;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  bool is_read = file >= 0 && read(file, &header, sizeof header) == sizeof header;
  if (file >= 0) close(file);
  return is_read ? header : (struct segment_header){0};
}

bool segments_exist(const char *folder) {
  g_auto(GStrv) paths = segment_paths(folder);
  for (char **path = paths; *path; path++)
    if (segments_header(*path).used) return true;
  return false;
}

bool segments_lack_ranks(const char *folder) {
  g_auto(GStrv) paths = segment_paths(folder);
  uint32_t present = 0, expected = 0;
  for (char **path = paths; *path; path++) {
    uint32_t count = segments_header(*path).rank_count;
    present += count > 0;
    expected = MAX(expected, count);
  }
  return present < expected;
}

bool segments_are_in_use(const char *folder) {
  g_auto(GStrv) paths = segment_paths(folder);
  for (char **path = paths; *path; path++) {
    struct segment_header header = segments_header(*path);
    if (header.pid > 0 && !(header.flags & SEGMENT_ENDED) && kill(header.pid, 0) == 0) return true;
  }
  return false;
}

/* A name begins with the time of the start, or with zero. That spares opening every rank's. */
void segments_flush(const char *folder, uint64_t start_time, uint64_t end_time) {
  g_auto(GStrv) paths = segment_paths(folder);
  for (char **path = paths; *path; path++) {
    uint64_t time = g_ascii_strtoull(basename(*path), NULL, 16);
    if (time && (time < start_time || time > end_time)) continue;
    int file = open(*path, O_WRONLY | O_CLOEXEC);
    if (file < 0) continue;
    fdatasync(file);
    close(file);
  }
}

/* The rest of the file is a hole. */
static bool copy_used_part(const char *from, const char *to) {
  size_t size = segments_header(from).used;
  g_autofree char *bytes = g_malloc(size + 1);
  int file = open(from, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  ssize_t got = read(file, bytes, size);
  close(file);
  return got >= 0 && scratch_write(to, bytes, (size_t)got);
}

int segments_copy(const char *from, const char *to, unsigned number) {
  g_auto(GStrv) paths = segment_paths(from);
  for (char **path = paths; *path; path++) {
    g_autofree char *copy = g_strdup_printf("%s/%u-%s", to, number, basename(*path));
    if (!copy_used_part(*path, copy)) return errno ? errno : EIO;
  }
  return 0;
}
