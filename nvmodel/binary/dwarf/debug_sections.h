/* The DWARF sections of a file, or a unit's share of those of a `.dwp` package. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_DEBUG_SECTIONS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_DEBUG_SECTIONS_H

#include "nvmodel/binary/elf/elf_file.h"

enum debug_section {
  DEBUG_INFO,
  DEBUG_TYPES,
  DEBUG_ABBREV,
  DEBUG_STR,
  DEBUG_STR_OFFSETS,
  DEBUG_LINE,
  DEBUG_LOC,
  DEBUG_LOCLISTS,
  DEBUG_RNGLISTS,
  DEBUG_RANGES, /* split units have none of these three */
  DEBUG_ADDR,
  DEBUG_LINE_STR,
  DEBUG_CU_INDEX, /* only packages have these two */
  DEBUG_TU_INDEX,
  DEBUG_SECTIONS,
};

struct debug_sections {
  GBytes *of[DEBUG_SECTIONS]; /* empty where there is none */
  bool is_split;
};

/* With `is_split`, those whose names end in `.dwo`. */
struct debug_sections debug_sections_read(const struct elf_file *file, bool is_split);
void debug_sections_clear(struct debug_sections *sections);
/* False if `index`, which is one of the package's two, has no unit of that id or signature. */
bool debug_sections_unpack(const struct debug_sections *package, enum debug_section index,
                           uint64_t id, struct debug_sections *share);

#endif
