/* Reads ELF files through libelf. */
#include "nvmodel/binary/elf/elf_file.h"

#include "nvmodel/binary/elf/cursor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum { COMPRESSED_BY_ZSTD = 2 };

static const char *find_fault(Elf *elf) {
  GElf_Ehdr header;
  size_t sections = 0;
  if (!elf || elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &header))
    return "it is not an executable, a shared library or an object file";
  if (header.e_shoff && (elf_getshdrnum(elf, &sections) != 0 || !sections))
    return "it is truncated";
  return NULL;
}

struct elf_file *elf_file_open(const char *path, const char **why) {
  const char *unwanted;
  if (!why) why = &unwanted;
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0) {
    *why = g_strerror(errno);
    return NULL;
  }
  elf_version(EV_CURRENT);
  struct elf_file *file = g_new(struct elf_file, 1);
  *file = (struct elf_file){fd, elf_begin(fd, ELF_C_READ, NULL), g_strdup(path)};
  if ((*why = find_fault(file->elf))) g_clear_pointer(&file, elf_file_close);
  return file;
}

void elf_file_close(struct elf_file *file) {
  if (!file) return;
  elf_end(file->elf);
  close(file->fd);
  g_free(file->path);
  g_free(file);
}

bool elf_file_next_section(const struct elf_file *file, struct elf_section *section) {
  size_t names = 0;
  elf_getshdrstrndx(file->elf, &names);
  while ((section->handle = elf_nextscn(file->elf, section->handle)))
    if (gelf_getshdr(section->handle, &section->header) &&
        (section->name = elf_strptr(file->elf, names, section->header.sh_name)))
      return true;
  return false;
}

/* libelf would keep a copy of its own until the file is closed. */
static GBytes *read_stored(int fd, const GElf_Shdr *header) {
  struct stat status;
  if (fstat(fd, &status) || header->sh_size > (uint64_t)status.st_size) return NULL;
  g_autofree char *bytes = g_try_malloc(header->sh_size);
  if (!bytes) return NULL;
  for (uint64_t done = 0; done < header->sh_size;) {
    ssize_t size =
        pread(fd, bytes + done, header->sh_size - done, (off_t)(header->sh_offset + done));
    if (size <= 0) return NULL;
    done += size;
  }
  return g_bytes_new_take(g_steal_pointer(&bytes), header->sh_size);
}

/* Not through libelf, which knows zstd only from release 0.189. */
static GBytes *decompress(GBytes *stored, bool is_gnu) {
  struct cursor cursor = cursor_at(stored, 0);
  /* The type, or GNU's magic word; then the size, which GNU has in big-endian order. */
  bool is_zstd = (uint32_t)cursor_take(&cursor, is_gnu ? 4 : 8) == COMPRESSED_BY_ZSTD;
  uint64_t size = cursor_take(&cursor, 8);
  if (is_gnu) size = GUINT64_SWAP_LE_BE(size);
  if (!is_gnu) cursor_skip(&cursor, 8); /* its alignment */
  g_autofree void *bytes = cursor_has_more(&cursor) ? g_try_malloc(size) : NULL;
  if (!bytes) return NULL;
  const uint8_t *packed = cursor.bytes + cursor.at;
  uLongf made = size;
  if (is_zstd)
    made = ZSTD_decompress(bytes, size, packed, cursor.end - cursor.at);
  else if (uncompress(bytes, &made, packed, cursor.end - cursor.at) != Z_OK)
    return NULL;
  return made == size ? g_bytes_new_take(g_steal_pointer(&bytes), size) : NULL;
}

/* GNU's older way to compress makes `.zdebug_line` of `.debug_line`. */
static bool has_gnu_compression(const struct elf_section *section) {
  return g_str_has_prefix(section->name, ".zdebug");
}

GBytes *elf_section_content(const struct elf_file *file, const struct elf_section *section) {
  bool is_gnu = has_gnu_compression(section);
  GBytes *content =
      section->header.sh_type == SHT_NOBITS ? NULL : read_stored(file->fd, &section->header);
  if (content && (is_gnu || section->header.sh_flags & SHF_COMPRESSED)) {
    g_autoptr(GBytes) stored = content;
    content = decompress(stored, is_gnu);
  }
  return content ? content : g_bytes_new(NULL, 0);
}

static GBytes *join(const GPtrArray *parts) {
  if (parts->len == 1) return g_bytes_ref(parts->pdata[0]);
  GString *whole = g_string_new(NULL);
  for (unsigned i = 0; i < parts->len; i++)
    g_string_append_len(whole, g_bytes_get_data(parts->pdata[i], NULL),
                        (gssize)g_bytes_get_size(parts->pdata[i]));
  return g_string_free_to_bytes(whole);
}

GBytes *elf_file_section(const struct elf_file *file, const char *name) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (has_gnu_compression(&section) ? g_str_equal(section.name + 2, name + 1)
                                      : g_str_equal(section.name, name))
      g_ptr_array_add(parts, elf_section_content(file, &section));
  return join(parts);
}

char *build_id_text(const uint8_t *bytes, size_t size) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < size; i++) g_string_append_printf(text, "%02x", bytes[i]);
  return g_string_free(text, FALSE);
}

char *elf_file_build_id(const struct elf_file *file) {
  g_autoptr(GBytes) section = elf_file_section(file, ".note.gnu.build-id");
  size_t size, start = sizeof(GElf_Nhdr) + sizeof ELF_NOTE_GNU;
  const GElf_Nhdr *note = g_bytes_get_data(section, &size);
  if (size < start || note->n_descsz > size - start) return g_strdup("");
  return build_id_text((const uint8_t *)note + start, note->n_descsz);
}
