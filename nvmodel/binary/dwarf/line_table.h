/* The source files that a DWARF unit's line table lists, and its lines. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_LINE_TABLE_H
#define PARLANCE_NVMODEL_BINARY_DWARF_LINE_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct debug_unit;

struct line_row {
  uint64_t address;
  uint32_t file;
  uint32_t line; /* zero for code that belongs to no one line */
  bool ends_sequence;
  uint16_t column;
};

enum { MD5_SIZE = 16 };

struct line_file {
  char *path;         /* NULL if it cannot be read */
  const uint8_t *md5; /* of the text that was compiled; NULL if the compiler gave none */
};

/* Returns `struct line_row`, by address. A unit without a readable table has none. */
GArray *line_table_rows(struct debug_unit *unit);
/* Returns `struct line_file`, by the numbers that rows and entries use. */
GArray *line_table_files(struct debug_unit *unit);

/* A path that the compiler wrote, for the caller to free. `folder` may be NULL. */
char *path_in_unit(struct debug_unit *unit, const char *folder, const char *name);

#endif
