/* The symbols of a binary, for locks, and for code that has no DWARF. */
#ifndef PARLANCE_NVMODEL_BINARY_ELF_SYMBOLS_H
#define PARLANCE_NVMODEL_BINARY_ELF_SYMBOLS_H

#include "nvmodel/binary/elf/elf_file.h"

struct symbols;

struct symbol {
  uint64_t begin, end;
  const char *name;
};

struct symbols *symbols_read(const struct elf_file *file);
void symbols_free(struct symbols *symbols);
/* NULL if no symbol covers the address. */
const char *symbols_find(const struct symbols *symbols, uint64_t address);
/* Returns the `struct symbol` that start in these bytes, without their aliases. */
GArray *symbols_within(const struct symbols *symbols, uint64_t address, uint64_t size);

enum symbol_trait { SYMBOL_IS_FUNCTION = 1, SYMBOL_IS_DATA = 2, SYMBOL_IS_IMPORTED = 4 };

/* Maps the names that the loader sees to their traits. `file` may be NULL, and owns the names. */
GHashTable *symbols_dynamic(const struct elf_file *file);
/* The first C or C++ source with local functions whose name is not among `known`; NULL if none. */
const char *symbols_other_source(const struct elf_file *file, GHashTable *known);

/* What the source calls the function of this symbol, for the caller to free. Clones and outlined
 * OpenMP bodies get the name of the function that they came from. */
char *symbol_source_name(const char *symbol);

#endif
