/* An open ELF file: its sections and its build id. */
#ifndef PARLANCE_NVMODEL_BINARY_ELF_ELF_FILE_H
#define PARLANCE_NVMODEL_BINARY_ELF_ELF_FILE_H

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct elf_file {
  int fd;
  Elf *elf;
  char *path;
};

/* On failure returns NULL, with the cause in `*why`, which is not to be freed. `why` may be NULL.
 */
struct elf_file *elf_file_open(const char *path, const char **why);
void elf_file_close(struct elf_file *file);

struct elf_section {
  Elf_Scn *handle;
  GElf_Shdr header;
  const char *name;
};

/* Steps through the sections that can be read, from a `section` of zeroes. False after the last. */
bool elf_file_next_section(const struct elf_file *file, struct elf_section *section);

/* An aligned, uncompressed copy; empty if it cannot be read. */
GBytes *elf_section_content(const struct elf_file *file, const struct elf_section *section);
/* The contents of all the sections of that name, one after the other. */
GBytes *elf_file_section(const struct elf_file *file, const char *name);

/* In hexadecimal, for the caller to free; empty if there is none. */
char *elf_file_build_id(const struct elf_file *file);
char *build_id_text(const uint8_t *bytes, size_t size);

#endif
