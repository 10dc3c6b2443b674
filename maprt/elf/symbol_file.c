/* Reads section headers with raw system calls, since the C library's are stood in for. */
#include "maprt/elf/symbol_file.h"

#include <elf.h>
#include <fcntl.h>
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

static bool read_at(long descriptor, void *into, size_t size, uint64_t offset) {
  return system_call(SYS_pread64, descriptor, (long)into, (long)size, (long)offset) == (long)size;
}

static long open_file(const char *name) {
  return system_call(SYS_openat, AT_FDCWD, (long)name, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
}

void symbol_file_close(struct symbol_file file) {
  if (file.descriptor >= 0) system_call(SYS_close, file.descriptor, 0, 0, 0);
}

static void read_sections(long descriptor) {
  bool is_elf = read_at(descriptor, &header, sizeof header, 0) &&
                memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
  if (header.e_shnum > MAX_SECTIONS) header.e_shnum = MAX_SECTIONS;
  if (!is_elf || !read_at(descriptor, sections, header.e_shnum * sizeof *sections, header.e_shoff))
    header.e_shnum = 0;
}

static struct symbol_file table_in(long descriptor, uint32_t type) {
  for (unsigned i = 0; i < header.e_shnum; i++)
    if (sections[i].sh_type == type)
      return (struct symbol_file){descriptor, sections[i].sh_offset, sections[i].sh_size, 0, 0};
  return (struct symbol_file){.descriptor = descriptor};
}

/* Without a build id, the merge finds out by the file's checksum. */
static bool is_of_build(long descriptor, const struct segment_module *module) {
  uint8_t id[sizeof module->build_id];
  for (unsigned i = 0; i < header.e_shnum && module->build_id_size; i++) {
    uint64_t start = sections[i].sh_offset + sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU;
    if (sections[i].sh_type == SHT_NOTE && read_at(descriptor, id, module->build_id_size, start) &&
        memcmp(id, module->build_id, module->build_id_size) == 0)
      return true;
  }
  return !module->build_id_size;
}

static struct symbol_file open_at_path(const struct segment_module *module) {
  long descriptor = open_file(path);
  if (descriptor < 0) return no_file;
  read_sections(descriptor);
  struct symbol_file file = table_in(descriptor, SHT_SYMTAB);
  if (!is_of_build(descriptor, module)) file.size = 0;
  if (!file.size) symbol_file_close(file);
  return file.size ? file : no_file;
}

static void append(const char *text, size_t length) {
  size_t room = sizeof path - 1 - strlen(path);
  strncat(path, text, length < room ? length : room);
}

/* These look in a folder, which is the first `length` bytes of a text. */
typedef struct symbol_file finder(const struct segment_module *module, const char *link,
                                  const char *folder, size_t length);

static struct symbol_file open_by_build_id(const struct segment_module *module, const char *link,
                                           const char *folder, size_t length) {
  static const char digits[] = "0123456789abcdef";
  (void)link;
  if (!module->build_id_size) return no_file;
  *path = '\0';
  append(folder, length);
  append("/.build-id/", SIZE_MAX);
  for (uint32_t i = 0; i < module->build_id_size; i++) {
    uint8_t byte = module->build_id[i];
    append((char[]){digits[byte >> 4], digits[byte & 15], '/', '\0'}, i ? 2 : 3);
  }
  append(".debug", SIZE_MAX);
  return open_at_path(module);
}

/* An empty folder stands for the binary's own. */
static struct symbol_file open_by_link(const struct segment_module *module, const char *link,
                                       const char *folder, size_t length) {
  const char *name = strrchr(module->path, '/');
  struct symbol_file file = no_file;
  for (int is_second = 0; name && *link && !file.size && is_second <= 1; is_second++) {
    *path = '\0';
    append(folder, length);
    if (!length || !is_second) append(module->path, (size_t)(name - module->path));
    append(length || is_second ? "/" : "/.debug/", SIZE_MAX);
    append(link, SIZE_MAX);
    file = open_at_path(module);
  }
  return file;
}

static struct symbol_file search_debug_folders(const struct segment_module *module,
                                               const char *link, finder *find) {
  for (const char *folders = getenv("PARLANCE_DEBUG_PATH"); folders && *folders;) {
    size_t length = strcspn(folders, ":");
    struct symbol_file file = find(module, link, folders, length);
    if (file.size) return file;
    folders += length + (folders[length] == ':');
  }
  return find(module, link, "/usr/lib/debug", SIZE_MAX);
}

/* For these two names, which are equally long. Null if there is none. */
static const Elf64_Shdr *find_section(long descriptor, const char wanted[sizeof link_section]) {
  char name[sizeof link_section];
  for (unsigned i = 0; i < header.e_shnum && header.e_shstrndx < header.e_shnum; i++) {
    const Elf64_Shdr *section = &sections[i];
    if (section->sh_type != SHT_PROGBITS || section->sh_flags) continue;
    uint64_t name_offset = sections[header.e_shstrndx].sh_offset + section->sh_name;
    if (read_at(descriptor, name, sizeof name, name_offset) &&
        memcmp(name, wanted, sizeof name) == 0)
      return section;
  }
  return NULL;
}

struct symbol_file symbol_file_open(const struct segment_module *module) {
  long descriptor = open_file(module->path);
  if (descriptor < 0) return no_file;
  read_sections(descriptor);
  struct symbol_file own = table_in(descriptor, SHT_SYMTAB);
  if (own.size) return own;
  own = table_in(descriptor, SHT_DYNSYM);
  char link[NAME_MAX + 1] = "";
  const Elf64_Shdr *section = find_section(descriptor, link_section);
  if (section && section->sh_size <= NAME_MAX)
    read_at(descriptor, link, section->sh_size, section->sh_offset);
  if (find_section(descriptor, packed_section)) {
    own.sections_offset = header.e_shoff;
    own.section_count = header.e_shnum;
  }
  struct symbol_file separate = search_debug_folders(module, link, open_by_build_id);
  if (!separate.size) separate = open_by_link(module, link, "", 0);
  if (!separate.size) separate = search_debug_folders(module, link, open_by_link);
  if (separate.size) symbol_file_close(own);
  return separate.size ? separate : own;
}

bool symbol_file_is_installed(const struct segment_module *module) {
  struct symbol_file file = search_debug_folders(module, "", open_by_build_id);
  symbol_file_close(file);
  return file.size != 0;
}
