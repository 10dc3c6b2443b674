/* Puts the reason for a fall-back into the plain output. Adding a section that is not loaded
 * leaves the code and its side files as the user's command made them, and needs no compiler. */
#include "instrumenter/wrapper/steps/reason.h"

#include "format/table.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

enum { ALIGNMENT = 8 };

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static void pad(GByteArray *bytes) {
  while (bytes->len % ALIGNMENT) g_byte_array_append(bytes, (const guint8 *)"", 1);
}

static void append_string(GByteArray *bytes, const char *text) {
  g_byte_array_append(bytes, (const guint8 *)text, strlen(text) + 1);
}

void reason_add_table(GByteArray *tables, const char *file, const char *reason) {
  size_t reason_offset = strlen(file) + 2;
  size_t string_bytes = reason_offset + strlen(reason) + 1;
  struct table_header header = {
      .magic = TABLE_MAGIC,
      .version = TABLE_VERSION,
      .size = aligned(sizeof header + string_bytes),
      .unit_id = (uint64_t)g_str_hash(file) << 32 | g_str_hash(reason),
      .file = 1,
      .reason = reason_offset,
      .string_bytes = string_bytes,
  };
  g_byte_array_append(tables, (const guint8 *)&header, sizeof header);
  append_string(tables, "");
  append_string(tables, file);
  append_string(tables, reason);
  pad(tables);
}

char *reason_as_source(const GByteArray *tables) {
  GString *text = g_string_new("#line 1 \"<parlance>\"\n__asm__(\".pushsection " TABLE_SECTION
                               ",\\\"\\\",%progbits\\n.balign 8\\n\"\n");
  for (size_t i = 0; i < tables->len; i++)
    g_string_append_printf(text, "\".byte %u\\n\"\n", tables->data[i]);
  g_string_append(text, "\".popsection\");\n");
  return g_string_free(text, FALSE);
}

/* An ELF file whose section headers, and any section that grows, move to its end. */
struct image {
  Elf *elf;
  int file;
  size_t end;
};

static Elf_Scn *find_tables(Elf *elf, size_t names) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : "";
    if (name && strcmp(name, TABLE_SECTION) == 0) return section;
  }
  return NULL;
}

bool elf_has_tables(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
  size_t names = 0;
  bool found = elf && elf_getshdrstrndx(elf, &names) == 0 && find_tables(elf, names);
  elf_end(elf);
  close(file);
  return found;
}

static bool write_at_end(struct image *image, const void *bytes, size_t size) {
  image->end += size;
  return pwrite(image->file, bytes, size, (off_t)(image->end - size)) == (ssize_t)size;
}

static bool grow_section(struct image *image, GElf_Shdr *header, const void *bytes, size_t size) {
  size_t file_size = 0;
  const char *file = elf_rawfile(image->elf, &file_size);
  size_t old_offset = header->sh_offset;
  size_t old_size = header->sh_size;
  if (!file || old_offset > file_size || old_size > file_size - old_offset) return false;
  header->sh_offset = image->end = aligned(image->end);
  header->sh_size += size;
  return write_at_end(image, file + old_offset, old_size) && write_at_end(image, bytes, size);
}

static bool write_section_header(struct image *image, const GElf_Shdr *header) {
  if (gelf_getclass(image->elf) == ELFCLASS64) return write_at_end(image, header, sizeof *header);
  Elf32_Shdr narrow = {header->sh_name,      header->sh_type,   header->sh_flags, header->sh_addr,
                       header->sh_offset,    header->sh_size,   header->sh_link,  header->sh_info,
                       header->sh_addralign, header->sh_entsize};
  return write_at_end(image, &narrow, sizeof narrow);
}

static bool write_file_header(const struct image *image, size_t sections_offset, size_t count) {
  if (gelf_getclass(image->elf) == ELFCLASS64) {
    Elf64_Ehdr header = *elf64_getehdr(image->elf);
    header.e_shoff = sections_offset;
    header.e_shnum = count;
    return pwrite(image->file, &header, sizeof header, 0) == sizeof header;
  }
  Elf32_Ehdr header = *elf32_getehdr(image->elf);
  header.e_shoff = sections_offset;
  header.e_shnum = count;
  return pwrite(image->file, &header, sizeof header, 0) == sizeof header;
}

/* A count too large for the file's header goes into the first section's. */
static bool write_headers(struct image *image, GElf_Shdr *headers, size_t count) {
  size_t offset = image->end = aligned(image->end);
  if (count >= SHN_LORESERVE) headers[0].sh_size = count;
  for (size_t i = 0; i < count; i++)
    if (!write_section_header(image, &headers[i])) return false;
  return write_file_header(image, offset, count < SHN_LORESERVE ? count : 0);
}

static bool append_tables(struct image *image, const GByteArray *tables) {
  GElf_Ehdr file;
  size_t count = 0;
  size_t names = 0;
  int host_order = G_BYTE_ORDER == G_LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
  if (!gelf_getehdr(image->elf, &file) || file.e_ident[EI_DATA] != host_order ||
      elf_getshdrnum(image->elf, &count) || elf_getshdrstrndx(image->elf, &names) || !names ||
      names >= count)
    return false;
  g_autofree GElf_Shdr *headers = g_new0(GElf_Shdr, count + 1);
  for (size_t i = 0; i < count; i++)
    if (!gelf_getshdr(elf_getscn(image->elf, i), &headers[i])) return false;

  Elf_Scn *existing = find_tables(image->elf, names);
  GElf_Shdr *header = &headers[existing ? elf_ndxscn(existing) : count++];
  if (!existing) {
    *header = (GElf_Shdr){
        .sh_name = headers[names].sh_size, .sh_type = SHT_PROGBITS, .sh_addralign = ALIGNMENT};
    if (!grow_section(image, &headers[names], TABLE_SECTION, sizeof TABLE_SECTION)) return false;
  }
  return grow_section(image, header, tables->data, tables->len) &&
         write_headers(image, headers, count);
}

bool reason_append_to_elf(const char *path, const GByteArray *tables) {
  struct image image = {.file = open(path, O_RDWR)};
  if (image.file < 0) return false;
  elf_version(EV_CURRENT);
  image.elf = elf_begin(image.file, ELF_C_READ_MMAP, NULL);
  bool done = image.elf && elf_rawfile(image.elf, &image.end) && append_tables(&image, tables);
  elf_end(image.elf);
  return close(image.file) == 0 && done;
}
