/* Whether a source is still the one that debug information speaks of. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_SOURCE_CHANGES_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_SOURCE_CHANGES_H

#include "nvmodel/binary/dwarf/line_table.h"

enum source_state {
  SOURCE_AS_COMPILED, /* or missing */
  SOURCE_NEWER,       /* than the binary, and there is no checksum to tell more */
  SOURCE_CHANGED,
};

enum source_state source_state_of(const struct line_file *file, const char *binary);
struct debug_info;

/* What a unit declares, in whichever file. One list serves for all of them. */
GArray *declarations_in(struct debug_info *info, uint64_t scope);
/* Whether what the unit declares in that file now stands on other lines. This tells an edited
 * source without a checksum, where a copy has made its binary look newer. */
bool lines_have_moved(struct debug_info *info, const GArray *declarations, const char *path);

/* False if either is missing. */
bool file_is_newer(const char *path, const char *other);

#endif
