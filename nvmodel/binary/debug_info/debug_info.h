/* From an address in a binary to its source line and the functions inlined there. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_DEBUG_INFO_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_DEBUG_INFO_H

#include "nvmodel/binary/debug_info/source_changes.h"
#include "nvmodel/binary/elf/elf_file.h"
#include "nvmodel/model/notes.h"

#include <stdbool.h>

struct debug_info;
struct debug_units;

/* Its strings live as long as the `debug_info`. Whatever is unknown is NULL or zero. */
struct debug_frame {
  const char *function; /* as declared, without its class */
  const char *symbol;
  unsigned function_line;
  const char *path;
  unsigned line, column;
  uint64_t entry, unit; /* the offsets of the DWARF entries of the instance and its unit */
};

/* NULL if neither the file nor a separate debug file has readable DWARF. The file must stay open.
 * `notes`, unless NULL, tell of the parts that turn out to be missing. */
struct debug_info *debug_info_open(const struct elf_file *binary, struct notes *notes);
void debug_info_close(struct debug_info *info);
/* Returns `struct debug_frame`, innermost first; none if no unit covers the address. */
GArray *debug_info_frames(struct debug_info *info, uint64_t address);

/* For those who read more of it. They call debug_info_enter() before each piece of work, and
 * watchdog_leave() after the last. */
struct debug_units *debug_info_dwarf(const struct debug_info *info);
void debug_info_enter(const struct debug_info *info);
/* The offset of a unit's entry; zero after the last. */
uint64_t debug_info_unit(struct debug_info *info, unsigned index);
/* NULL for an unknown file. */
const char *debug_info_path(struct debug_info *info, uint64_t unit, uint64_t file);
/* Takes a path that came from here. */
enum source_state debug_info_source_state(struct debug_info *info, const char *path);
/* Whether it has any, readable or not. `fault` is as for debug_file_open(). */
bool debug_info_exists(const struct elf_file *file, char **fault);

#endif
