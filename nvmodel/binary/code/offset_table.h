/* What the loader puts in a binary's global offset table, in the file's own addresses. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_OFFSET_TABLE_H
#define PARLANCE_NVMODEL_BINARY_CODE_OFFSET_TABLE_H

#include "nvmodel/binary/elf/elf_file.h"

/* Maps each slot's address to its content. What another binary defines has no address here, so its
 * slot's own stands for it. */
GHashTable *offset_table_read(const struct elf_file *file);
/* The symbol whose address goes in a slot; NULL if there is none. */
const char *offset_table_symbol(const struct elf_file *file, uint64_t slot);

#endif
