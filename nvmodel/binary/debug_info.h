/* From an address in a binary to its source line and the functions inlined there. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_H

#include "nvmodel/binary/elf_file.h"

#include <stdbool.h>

struct debug_info;
struct Dwarf_Debug_s;

/* Its strings live as long as the `debug_info`. Whatever is unknown is NULL or zero. */
struct debug_frame {
  const char *function; /* as declared, without its class */
  const char *symbol;
  unsigned function_line;
  const char *path;
  unsigned line, column;
  uint64_t entry, unit; /* the offsets of the DWARF entries of the instance and its unit */
  uint64_t unit_base;
};

/* NULL if neither the file nor a separate debug file has readable DWARF. The file must stay open.
 */
struct debug_info *debug_info_open(const struct elf_file *file);
void debug_info_close(struct debug_info *info);
/* Returns `struct debug_frame`, innermost first; none if no unit covers the address. */
GArray *debug_info_frames(struct debug_info *info, uint64_t address);

/* For those who read more of it. They call debug_info_touch() before each piece of work, and
 * quarantine_leave() after the last. */
struct Dwarf_Debug_s *debug_info_dwarf(const struct debug_info *info);
void debug_info_touch(const struct debug_info *info);
/* The offset of a unit's entry; zero after the last. */
uint64_t debug_info_unit(const struct debug_info *info, unsigned index);
/* NULL for an unknown file. */
const char *debug_info_path(struct debug_info *info, uint64_t unit, uint64_t file);
/* Whether it has any, readable or not. */
bool debug_info_exists(const struct elf_file *file);

/* NULL on failure. Errors in later calls only make them fail. */
struct Dwarf_Debug_s *dwarf_of_file(const struct elf_file *file);

#endif
