/* Looks for separate debug files where debuggers do: by build id, and by the names that link to
 * them. */
#include "nvmodel/binary/elf/debug_file.h"

#include "nvmodel/binary/elf/cursor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* In `.debug_sup`: the version, and whether this is the common file. */
enum { SUP_HEADER = 3 };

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

/* The folders that hold debug files. */
static char **debug_folders(void) {
  const char *own = g_getenv("PARLANCE_DEBUG_PATH");
  g_autofree char *path = g_strconcat(own ? own : "", ":/usr/lib/debug", NULL);
  return g_strsplit(path, ":", 0);
}

static void add_if_there(GPtrArray *paths, const char *folder, const char *subfolder,
                         const char *name) {
  g_autofree char *path = g_build_filename(folder, subfolder, name, NULL);
  if (*folder && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
      !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
    g_ptr_array_add(paths, g_steal_pointer(&path));
}

static void add_by_id(GPtrArray *paths, const char *id) {
  if (strlen(id) < 3) return;
  g_autofree char *name = g_strdup_printf("%.2s/%s.debug", id, id + 2);
  g_auto(GStrv) roots = debug_folders();
  for (char **root = roots; *root; root++) add_if_there(paths, *root, ".build-id", name);
}

static void add_by_link(GPtrArray *paths, const struct elf_file *binary, const char *name) {
  g_autofree char *folder = g_path_get_dirname(binary->path);
  g_autofree char *own_name = g_path_get_basename(binary->path);
  g_auto(GStrv) roots = debug_folders();
  add_if_there(paths, folder, ".debug", name);
  if (strcmp(own_name, name) != 0) add_if_there(paths, folder, "", name);
  for (char **root = roots; *root; root++) {
    add_if_there(paths, *root, folder, name);
    add_if_there(paths, *root, "", name);
  }
}

static char *fault_of(const char *name, const GPtrArray *paths) {
  if (!paths->len) return name ? g_strdup_printf("%s is missing", name) : NULL;
  const char *why = "it is from another build", *path = paths->pdata[0], *unreadable;
  struct elf_file *file = elf_file_open(path, &unreadable);
  if (!file) why = unreadable;
  elf_file_close(file);
  return g_strdup_printf("%s is not used (%s)", path, why);
}

/* The checksum counts only without a build id. */
static bool belongs_to_build(const struct elf_file *file, const char *id, uint32_t checksum) {
  g_autofree char *own = elf_file_build_id(file);
  return g_str_equal(own, id) && (*id || checksum_of(file) == checksum);
}

struct elf_file *debug_file_open(const struct elf_file *binary, char **fault) {
  g_autofree char *id = elf_file_build_id(binary);
  g_autoptr(GBytes) section = elf_file_section(binary, ".gnu_debuglink");
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  struct cursor link = cursor_at(section, 0);
  const char *name = cursor_take_string(&link);
  cursor_skip(&link, -link.at % sizeof(uint32_t));
  uint32_t checksum = cursor_take(&link, sizeof checksum);
  add_by_id(paths, id);
  if (name) add_by_link(paths, binary, name);
  for (unsigned i = 0; i < paths->len; i++) {
    struct elf_file *file = elf_file_open(paths->pdata[i], NULL);
    if (file && belongs_to_build(file, id, checksum)) return file;
    elf_file_close(file);
  }
  if (fault) *fault = fault_of(name, paths);
  return NULL;
}

/* The longest ending of the path first. */
static void add_endings(GPtrArray *paths, const char *folder, const char *path) {
  for (const char *ending = path; ending; ending = strchr(ending + 1, '/'))
    add_if_there(paths, folder, "", ending);
}

GPtrArray *debug_file_candidates(const struct elf_file *binary, const char *debug_path,
                                 const char *path) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  if (!*path) return paths;
  if (g_path_is_absolute(path)) add_if_there(paths, "/", "", path);
  /* A name under `.build-id` is often a link. */
  g_autofree char *real = realpath(debug_path, NULL);
  g_autofree char *debug_folder = g_path_get_dirname(real ? real : debug_path);
  add_endings(paths, debug_folder, path);
  g_autofree char *folder = g_strdup(binary->path);
  for (char *slash; (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    add_endings(paths, folder, path);
  }
  g_auto(GStrv) roots = debug_folders();
  for (char **root = roots; *root; root++) add_endings(paths, *root, path);
  return paths;
}

/* How a file refers to a common one. In DWARF 5, that one has the same section, for its own id. */
struct common_link {
  char *name, *id;
};

static struct common_link common_link_of(const struct elf_file *file) {
  g_autoptr(GBytes) gnu = elf_file_section(file, ".gnu_debugaltlink");
  g_autoptr(GBytes) standard = elf_file_section(file, ".debug_sup");
  bool is_gnu = g_bytes_get_size(gnu);
  struct cursor link = is_gnu ? cursor_at(gnu, 0) : cursor_at(standard, SUP_HEADER);
  const char *name = cursor_take_string(&link);
  if (!name) return (struct common_link){0};
  if (!is_gnu) link = cursor_take_block(&link, cursor_take_leb128(&link, false));
  return (struct common_link){g_strdup(name),
                              build_id_text(link.bytes + link.at, link.end - link.at)};
}

static bool is_common_file(const struct elf_file *file, const char *id) {
  struct common_link link = common_link_of(file);
  g_autofree char *name = link.name, *linked_id = link.id, *build_id = elf_file_build_id(file);
  return name ? !*name && g_str_equal(linked_id, id) : g_str_equal(build_id, id);
}

struct elf_file *debug_file_open_common(const struct elf_file *binary, const struct elf_file *file,
                                        char **fault) {
  struct common_link link = common_link_of(file);
  g_autofree char *name = link.name, *id = link.id;
  if (!name) return NULL;
  g_autoptr(GPtrArray) paths = debug_file_candidates(binary, file->path, name);
  add_by_id(paths, id);
  for (unsigned i = 0; i < paths->len; i++) {
    struct elf_file *common = elf_file_open(paths->pdata[i], NULL);
    if (common && is_common_file(common, id)) return common;
    elf_file_close(common);
  }
  *fault = fault_of(name, paths);
  return NULL;
}
