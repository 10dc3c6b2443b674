/* Finds the rest of a unit that -gsplit-dwarf left out of the binary. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_SPLIT_UNITS_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_SPLIT_UNITS_H

#include "nvmodel/binary/dwarf/debug_units.h"
#include "nvmodel/model/notes.h"

struct split_units;

/* `debug_path` is that of the file with the skeletons. The binary must stay open. */
struct split_units *split_units_new(const struct elf_file *binary, const char *debug_path,
                                    struct notes *notes);
void split_units_free(struct split_units *split);
/* The unit itself if it is no skeleton, or if the rest is not found; a note then says why. */
struct debug_unit *split_units_complete(struct split_units *split, struct debug_unit *unit);

#endif
