/* From an address in a binary to its source line and the functions inlined there. */
#ifndef PARLANCE_NVMODEL_DEBUG_INFO_H
#define PARLANCE_NVMODEL_DEBUG_INFO_H

#include "nvmodel/elf_file.h"

struct debug_info;

/* Its strings live as long as the `debug_info`. Whatever is unknown is NULL or zero. */
struct debug_frame {
  const char *function; /* as declared, without its class */
  const char *symbol;
  unsigned function_line;
  const char *path;
  unsigned line;
};

/* NULL if the file has no DWARF. The file must stay open. */
struct debug_info *debug_info_open(const struct elf_file *file);
void debug_info_close(struct debug_info *info);
/* Returns `struct debug_frame`, innermost first; none if no unit covers the address. */
GArray *debug_info_frames(struct debug_info *info, uint64_t address);

#endif
