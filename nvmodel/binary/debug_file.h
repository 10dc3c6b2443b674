/* The file in which a stripped binary's debug information was shipped. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_FILE_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_FILE_H

#include "nvmodel/binary/elf_file.h"

#include <stdbool.h>

bool elf_file_has_dwarf(const struct elf_file *file);
/* NULL if there is none that belongs to this very build. */
struct elf_file *debug_file_open(const struct elf_file *binary);

#endif
