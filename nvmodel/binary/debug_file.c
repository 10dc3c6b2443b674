/* Looks for a separate debug file where debuggers do: by build id, then by `.gnu_debuglink`. */
#include "nvmodel/binary/debug_file.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

bool elf_file_has_dwarf(const struct elf_file *file) {
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (section.header.sh_type != SHT_NOBITS && g_str_has_suffix(section.name, "debug_info"))
      return true;
  return false;
}

static uint32_t checksum_of(const struct elf_file *file) {
  uint8_t block[1 << 16];
  uLong sum = 0;
  ssize_t size;
  for (off_t at = 0; (size = pread(file->fd, block, sizeof block, at)) > 0; at += size)
    sum = crc32(sum, block, size);
  return sum;
}

struct wanted {
  const char *build_id;
  uint32_t checksum; /* counts only without a build id */
};

static struct elf_file *try_file(const struct wanted *wanted, const char *folder,
                                 const char *subfolder, const char *name) {
  g_autofree char *path = g_build_filename(folder, subfolder, name, NULL);
  const char *why;
  struct elf_file *file = elf_file_open(path, &why);
  if (!file) return NULL;
  g_autofree char *id = elf_file_build_id(file);
  if (strcmp(id, wanted->build_id) != 0 || (!*id && checksum_of(file) != wanted->checksum))
    g_clear_pointer(&file, elf_file_close);
  return file;
}

static struct elf_file *find_by_id(const char *id, char **roots) {
  if (strlen(id) < 3) return NULL;
  g_autofree char *name = g_strdup_printf("%.2s/%s.debug", id, id + 2);
  struct elf_file *file = NULL;
  for (; *roots && !file; roots++)
    if (**roots) file = try_file(&(struct wanted){id, 0}, *roots, ".build-id", name);
  return file;
}

static struct elf_file *find_by_link(const struct elf_file *binary, const char *id, char **roots) {
  g_autoptr(GBytes) link = elf_file_section(binary, ".gnu_debuglink");
  struct wanted wanted = {id, 0};
  size_t size;
  const char *name = g_bytes_get_data(link, &size);
  if (size <= sizeof wanted.checksum || !memchr(name, 0, size)) return NULL;
  memcpy(&wanted.checksum, name + size - sizeof wanted.checksum, sizeof wanted.checksum);
  g_autofree char *folder = g_path_get_dirname(binary->path);
  struct elf_file *file = try_file(&wanted, folder, ".debug", name);
  if (!file && !g_str_has_suffix(binary->path, name)) file = try_file(&wanted, folder, "", name);
  for (; *roots && !file; roots++) {
    if (**roots) file = try_file(&wanted, *roots, folder, name);
    if (**roots && !file) file = try_file(&wanted, *roots, "", name);
  }
  return file;
}

struct elf_file *debug_file_open(const struct elf_file *binary) {
  const char *own = g_getenv("PARLANCE_DEBUG_PATH");
  g_autofree char *path = g_strconcat(own ? own : "", ":/usr/lib/debug", NULL);
  g_auto(GStrv) roots = g_strsplit(path, ":", 0);
  g_autofree char *id = elf_file_build_id(binary);
  struct elf_file *file = find_by_id(id, roots);
  return file ? file : find_by_link(binary, id, roots);
}
