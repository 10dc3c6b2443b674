/* Follows PATH and `#!` lines as the C library and the kernel do, to a program's loader. */
#include "maprt/process/executables.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_SIZE = 256, MOST_INTERPRETERS = 4 };

static bool has_glibcs_loader(long file, const Elf64_Ehdr *header) {
  static const char loader[] = LOADER_NAME;
  Elf64_Phdr segment;
  char name[sizeof loader];
  if (header->e_ident[EI_CLASS] != ELFCLASS64) return false;
  for (size_t i = 0; i < header->e_phnum && system_read_at(file, &segment, sizeof segment,
                                                           header->e_phoff + i * sizeof segment);
       i++)
    if (segment.p_type == PT_INTERP)
      return system_read_at(file, name, sizeof name,
                            segment.p_offset + segment.p_filesz - sizeof name) &&
             memcmp(name, loader, sizeof name) == 0;
  return false;
}

/* Opening a device or a pipe could block, or do more. */
static bool is_runnable(int folder, const char *path, struct stat *status) {
  return system_call(SYS_newfstatat, folder, (long)path, (long)status, AT_EMPTY_PATH) == 0 &&
         S_ISREG(status->st_mode) &&
         (!*path || system_call(SYS_faccessat, folder, (long)path, X_OK, 0) == 0);
}

static bool preloads(int folder, const char *path) {
  union {
    Elf64_Ehdr header;
    char text[HEAD_SIZE + 1];
  } head;
  for (int depth = 0; depth <= MOST_INTERPRETERS; depth++, folder = AT_FDCWD) {
    struct stat status = {0};
    if (!is_runnable(folder, path, &status) || status.st_mode & (S_ISUID | S_ISGID)) return false;
    bool is_open = !*path;
    long file = is_open ? folder : system_open(folder, path, O_RDONLY);
    if (file < 0) return false;
    memset(&head, 0, sizeof head);
    system_read_at(file, head.text, HEAD_SIZE, 0);
    bool is_found =
        memcmp(head.text, ELFMAG, SELFMAG) == 0 && has_glibcs_loader(file, &head.header);
    if (!is_open) system_close(file);
    if (strncmp(head.text, "#!", 2) != 0) return is_found;
    char *interpreter = head.text + 2 + strspn(head.text + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    path = interpreter;
  }
  return false;
}

static bool first_on_path_preloads(const char *name) {
  const char *folders = getenv("PATH");
  size_t size = strlen(name) + 1;
  if (!folders) folders = "/bin:/usr/bin";
  for (const char *at = folders; size <= NAME_MAX + 1; at++) {
    size_t length = strcspn(at, ":");
    char path[lesser(length, PATH_MAX) + 1 + size],
        *end = mempcpy(path, at, lesser(length, PATH_MAX));
    if (length) *end++ = '/';
    memcpy(end, name, size);
    if (is_runnable(AT_FDCWD, path, &(struct stat){0})) return preloads(AT_FDCWD, path);
    at += length;
    if (!*at) break;
  }
  return false;
}

bool executable_preloads(struct executable program) {
  if (!program.path) return false;
  if (program.is_on_path && !strchr(program.path, '/')) return first_on_path_preloads(program.path);
  return preloads(program.folder, program.path);
}
