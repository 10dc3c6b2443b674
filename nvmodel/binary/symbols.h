/* The symbols of a binary, for locks, and for code that has no DWARF. */
#ifndef PARLANCE_NVMODEL_BINARY_SYMBOLS_H
#define PARLANCE_NVMODEL_BINARY_SYMBOLS_H

#include "nvmodel/binary/elf_file.h"

struct symbols;

struct symbols *symbols_read(const struct elf_file *file);
void symbols_free(struct symbols *symbols);
/* NULL if no symbol covers the address. */
const char *symbols_find(const struct symbols *symbols, uint64_t address);

/* What the source calls the function of this symbol, for the caller to free. Clones and outlined
 * OpenMP bodies get the name of the function that they came from. */
char *symbol_source_name(const char *symbol);

#endif
