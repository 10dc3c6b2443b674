/* Runs a DWARF line program. libdwarf allocates each row on its own, which took a third of a merge,
 * and its release 20210528 starts each DWARF 5 sequence in the wrong file. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_LINE_PROGRAM_H
#define PARLANCE_NVMODEL_BINARY_DWARF_LINE_PROGRAM_H

#include "nvmodel/binary/elf/cursor.h"

/* Takes the section `.debug_line` and the offset of a table in it, and appends a struct line_row to
 * ROWS for each address that has one, unsorted. Returns the table's version; zero if unreadable. */
unsigned line_program_run(GBytes *section, uint64_t offset, GArray *rows);

/* The part of a table's header that lists its folders and files; empty if it is unreadable. */
struct line_lists {
  struct cursor cursor;
  unsigned version, offset_size;
};

struct line_lists line_program_lists(GBytes *section, uint64_t offset);

#endif
