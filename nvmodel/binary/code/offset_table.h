/* What the loader puts in a binary's global offset table, in the file's own addresses. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_OFFSET_TABLE_H
#define PARLANCE_NVMODEL_BINARY_CODE_OFFSET_TABLE_H

#include "nvmodel/binary/elf/elf_file.h"

struct offset_entry {
  /* What another binary defines has no address here, so its entry's own stands for it. Zero for an
   * entry that only a stub uses. */
  uint64_t content;
  const char *symbol; /* whose address goes there, or NULL; the file owns it */
};

/* Returns `struct offset_entry`, by address. */
GHashTable *offset_table_read(const struct elf_file *file);

#endif
