/* The DWARF line table of one compilation unit. */
#ifndef PARLANCE_NVMODEL_BINARY_LINE_TABLE_H
#define PARLANCE_NVMODEL_BINARY_LINE_TABLE_H

#include <glib.h>
#include <libdwarf.h>
#include <stdbool.h>
#include <stdint.h>

struct line_row {
  uint64_t address;
  uint32_t file;
  uint32_t line; /* zero for code that belongs to no one line */
  bool ends_sequence;
  uint16_t column;
};

struct line_table {
  GArray *rows;     /* by address */
  GPtrArray *paths; /* by file number */
};

/* A unit without a readable table gets an empty one. `section` is `.debug_line`. */
void line_table_read(struct line_table *table, Dwarf_Debug dwarf, Dwarf_Die unit, GBytes *section);
void line_table_clear(struct line_table *table);
/* NULL for an unknown file. */
const char *line_table_path(const struct line_table *table, uint64_t file);

#endif
