/* Reads section headers with raw system calls, since the C library's are stood in for. */
#include "maprt/elf/symbol_file.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SECTIONS = 128 };

static const char link_section[] = ".gnu_debuglink", packed_section[] = ".gnu_debugdata";
static const struct symbol_file no_file = {.descriptor = -1};

/* These are static since the caller's stack may be small. */
static char path[PATH_MAX];
static Elf64_Ehdr header;
static Elf64_Shdr sections[MAX_SECTIONS];

static void read_sections(long descriptor) {
  bool is_elf = system_read_at(descriptor, &header, sizeof header, 0) &&
                memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
  if (header.e_shnum > MAX_SECTIONS) header.e_shnum = MAX_SECTIONS;
  if (!is_elf ||
      !system_read_at(descriptor, sections, header.e_shnum * sizeof *sections, header.e_shoff))
    header.e_shnum = 0;
}

static struct symbol_file table_in(long descriptor, uint32_t type) {
  for (const Elf64_Shdr *table = sections; table < sections + header.e_shnum; table++) {
    const Elf64_Shdr *names = &sections[table->sh_link < header.e_shnum ? table->sh_link : 0];
    if (table->sh_type == type)
      return (struct symbol_file){descriptor, table->sh_offset, table->sh_size, names->sh_offset,
                                  .names_size = names->sh_size};
  }
  return (struct symbol_file){.descriptor = descriptor};
}

/* Without a build id, the merge finds out by the file's checksum. */
static bool is_of_build(long descriptor, const struct segment_module *module) {
  uint8_t id[sizeof module->build_id];
  for (unsigned i = 0; i < header.e_shnum && module->build_id_size; i++) {
    uint64_t start = sections[i].sh_offset + sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU;
    if (sections[i].sh_type == SHT_NOTE &&
        system_read_at(descriptor, id, module->build_id_size, start) &&
        memcmp(id, module->build_id, module->build_id_size) == 0)
      return true;
  }
  return !module->build_id_size;
}

static struct symbol_file open_at_path(const struct segment_module *module) {
  long descriptor = system_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);
  if (descriptor < 0) return no_file;
  read_sections(descriptor);
  struct symbol_file file = table_in(descriptor, SHT_SYMTAB);
  if (!is_of_build(descriptor, module)) file.size = 0;
  if (!file.size) system_close(file.descriptor);
  return file.size ? file : no_file;
}

/* These look in a folder, which is the first `length` bytes of a text. */
typedef struct symbol_file finder(const struct segment_module *module, const char *link,
                                  const char *folder, int length);

static struct symbol_file open_by_build_id(const struct segment_module *module, const char *link,
                                           const char *folder, int length) {
  (void)link;
  if (!module->build_id_size) return no_file;
  char *end = text_format(path, TEXT_END(path), "%.*s/.build-id/", length, folder);
  for (uint32_t i = 0; i < module->build_id_size; i++)
    end = text_format(end, TEXT_END(path), i ? "%02x" : "%02x/", module->build_id[i]);
  text_format(end, TEXT_END(path), ".debug");
  return open_at_path(module);
}

/* An empty folder stands for the binary's own. */
static struct symbol_file open_by_link(const struct segment_module *module, const char *link,
                                       const char *folder, int length) {
  const char *name = strrchr(module->path, '/');
  struct symbol_file file = no_file;
  for (int is_second = 0; name && *link && !file.size && is_second <= 1; is_second++) {
    text_format(path, TEXT_END(path), "%.*s%.*s%s%s", length, folder,
                length && is_second ? 0 : (int)(name - module->path), module->path,
                length || is_second ? "/" : "/.debug/", link);
    file = open_at_path(module);
  }
  return file;
}

static struct symbol_file search_debug_folders(const struct segment_module *module,
                                               const char *link, finder *find) {
  for (const char *folders = getenv("PARLANCE_DEBUG_PATH"); folders && *folders;) {
    int length = (int)strcspn(folders, ":");
    struct symbol_file file = find(module, link, folders, length);
    if (file.size) return file;
    folders += length + (folders[length] == ':');
  }
  return find(module, link, "/usr/lib/debug", INT_MAX);
}

/* For these two names, which are equally long. Null if there is none. */
static const Elf64_Shdr *find_section(long descriptor, const char wanted[sizeof link_section]) {
  char name[sizeof link_section];
  for (unsigned i = 0; i < header.e_shnum && header.e_shstrndx < header.e_shnum; i++) {
    const Elf64_Shdr *section = &sections[i];
    if (section->sh_type != SHT_PROGBITS || section->sh_flags) continue;
    uint64_t name_offset = sections[header.e_shstrndx].sh_offset + section->sh_name;
    if (system_read_at(descriptor, name, sizeof name, name_offset) &&
        memcmp(name, wanted, sizeof name) == 0)
      return section;
  }
  return NULL;
}

struct symbol_file symbol_file_open(const struct segment_module *module) {
  long descriptor = system_open(AT_FDCWD, module->path, O_RDONLY | O_NONBLOCK);
  if (descriptor < 0) return no_file;
  read_sections(descriptor);
  struct symbol_file own = table_in(descriptor, SHT_SYMTAB);
  if (own.size) return own;
  own = table_in(descriptor, SHT_DYNSYM);
  char link[NAME_MAX + 1] = "";
  const Elf64_Shdr *section = find_section(descriptor, link_section);
  if (section && section->sh_size <= NAME_MAX)
    system_read_at(descriptor, link, section->sh_size, section->sh_offset);
  if (find_section(descriptor, packed_section)) {
    own.sections_offset = header.e_shoff;
    own.section_count = header.e_shnum;
  }
  struct symbol_file separate = search_debug_folders(module, link, open_by_build_id);
  if (!separate.size) separate = open_by_link(module, link, "", 0);
  if (!separate.size) separate = search_debug_folders(module, link, open_by_link);
  if (separate.size) system_close(own.descriptor);
  return separate.size ? separate : own;
}

bool symbol_file_is_installed(const struct segment_module *module) {
  struct symbol_file file = search_debug_folders(module, "", open_by_build_id);
  system_close(file.descriptor);
  return file.size != 0;
}
