/* Reads ELF files through libelf. */
#include "nvmodel/binary/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void append_inflated(GByteArray *bytes, Elf_Scn *section, bool is_gnu) {
  int status = is_gnu ? elf_compress_gnu(section, 0, 0) : elf_compress(section, 0, 0);
  const Elf_Data *data = status < 0 ? NULL : elf_getdata(section, NULL);
  if (data && data->d_buf && data->d_size < G_MAXINT - bytes->len)
    g_byte_array_append(bytes, data->d_buf, data->d_size);
}

/* libelf would keep a copy of its own until the file is closed. */
static void append_stored(GByteArray *bytes, int fd, const GElf_Shdr *header) {
  struct stat status;
  unsigned start = bytes->len;
  if (fstat(fd, &status) || header->sh_size > (uint64_t)status.st_size ||
      header->sh_size >= G_MAXINT - start || !header->sh_size)
    return;
  g_byte_array_set_size(bytes, start + header->sh_size);
  if (pread(fd, bytes->data + start, header->sh_size, (off_t)header->sh_offset) !=
      (ssize_t)header->sh_size)
    g_byte_array_set_size(bytes, start);
}

GBytes *elf_file_section(const struct elf_file *file, const char *name) {
  GByteArray *bytes = g_byte_array_new();
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
    /* GNU's older way to compress makes `.zdebug_line` of `.debug_line`. */
    bool is_gnu = g_str_has_prefix(section.name, ".z") && !strcmp(section.name + 2, name + 1);
    if (!is_gnu && strcmp(section.name, name) != 0) continue;
    if (is_gnu || section.header.sh_flags & SHF_COMPRESSED)
      append_inflated(bytes, section.handle, is_gnu);
    else if (section.header.sh_type != SHT_NOBITS)
      append_stored(bytes, file->fd, &section.header);
  }
  return g_byte_array_free_to_bytes(bytes);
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
