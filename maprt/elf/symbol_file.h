/* Finds a module's symbol table, in its own file or in a separate one. */
#ifndef PARLANCE_MAPRT_ELF_SYMBOL_FILE_H
#define PARLANCE_MAPRT_ELF_SYMBOL_FILE_H

#include "format/segment.h"
#include "maprt/os/system.h"

struct symbol_file {
  long descriptor; /* negative if there is none */
  uint64_t offset, size, names_offset, names_size;
  /* Where most symbols are compressed (MiniDebugInfo), the section headers; else there are none. */
  uint64_t sections_offset;
  unsigned section_count;
};

/* One caller at a time, who closes the descriptor. */
struct symbol_file symbol_file_open(const struct segment_module *module);
/* Whether a separate file is there under the module's build id. */
bool symbol_file_is_installed(const struct segment_module *module);

#endif
