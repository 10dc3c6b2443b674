/* Works around a fault of libdwarf 20210528: it starts each DWARF 5 line sequence in file 0, where
 * the standard says 1. Rows alone cannot show this, since a program may also choose file 0. */
#ifndef PARLANCE_NVMODEL_DEFAULT_FILE_H
#define PARLANCE_NVMODEL_DEFAULT_FILE_H

#include <glib.h>
#include <stdint.h>

/* Takes the section `.debug_line` and the offset of a DWARF 5 table in it. Returns a byte for each
 * row, which is set if the row's sequence has not yet chosen a file. */
GByteArray *rows_in_default_file(GBytes *section, uint64_t offset);

#endif
