/* Clang's DWARF 5 has a checksum of each source. Otherwise there are only dates to go by. */
#include "nvmodel/binary/debug_info/source_changes.h"

#include "nvmodel/source/text.h"

#include <string.h>
#include <sys/stat.h>

bool file_is_newer(const char *path, const char *other) {
  struct stat a, b;
  if (stat(path, &a) || stat(other, &b)) return false;
  return a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec > b.st_mtim.tv_sec
                                              : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec;
}

enum source_state source_state_of(const struct line_file *file, const char *binary) {
  if (!file->md5) return file_is_newer(file->path, binary) ? SOURCE_NEWER : SOURCE_AS_COMPILED;
  uint8_t md5[MD5_SIZE];
  size_t size, md5_size = sizeof md5;
  g_autofree char *text = source_read(file->path, &size);
  if (!text) return SOURCE_AS_COMPILED;
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(sum, (const uint8_t *)text, (gssize)size);
  g_checksum_get_digest(sum, md5, &md5_size);
  return memcmp(md5, file->md5, sizeof md5) == 0 ? SOURCE_AS_COMPILED : SOURCE_CHANGED;
}
