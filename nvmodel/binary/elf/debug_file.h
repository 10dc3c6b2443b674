/* The files in which a binary's debug information was shipped. */
#ifndef PARLANCE_NVMODEL_BINARY_ELF_DEBUG_FILE_H
#define PARLANCE_NVMODEL_BINARY_ELF_DEBUG_FILE_H

#include "nvmodel/binary/elf/elf_file.h"

#include <stdbool.h>

bool elf_file_has_dwarf(const struct elf_file *file);
/* These return NULL if there is none that belongs to this very build. If there should be one,
 * `*fault` then says what is wrong, for the caller to free. The first takes NULL for `fault`. */
struct elf_file *debug_file_open(const struct elf_file *binary, char **fault);
/* The file into which dwz has moved what `file` shares with other binaries. */
struct elf_file *debug_file_open_common(const struct elf_file *binary, const struct elf_file *file,
                                        char **fault);

/* The files that a path may mean, now that it may have moved with the binary: itself, and its
 * endings under the folders of `debug_path`, the binary and its parents, and the debug folders. */
GPtrArray *debug_file_candidates(const struct elf_file *binary, const char *debug_path,
                                 const char *path);

#endif
