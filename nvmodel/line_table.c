/* Copies a line table out of libdwarf into a form that can be searched. */
#include "nvmodel/line_table.h"

#include "nvmodel/by_address.h"
#include "nvmodel/default_file.h"

static void read_paths(struct line_table *table, Dwarf_Debug dwarf, Dwarf_Die unit, int version) {
  char **paths;
  Dwarf_Signed count;
  if (dwarf_srcfiles(unit, &paths, &count, NULL) != DW_DLV_OK) return;
  /* Before DWARF 5, files are numbered from one. */
  if (version < 5) g_ptr_array_add(table->paths, NULL);
  for (Dwarf_Signed i = 0; i < count; i++) {
    bool absolute = g_path_is_absolute(paths[i]);
    g_ptr_array_add(table->paths,
                    absolute ? g_canonicalize_filename(paths[i], NULL) : g_strdup(paths[i]));
    dwarf_dealloc(dwarf, paths[i], DW_DLA_STRING);
  }
  dwarf_dealloc(dwarf, paths, DW_DLA_LIST);
}

static struct line_row read_row(Dwarf_Line line) {
  Dwarf_Addr address = 0;
  Dwarf_Unsigned file = 0, number = 0;
  Dwarf_Bool ends = false;
  dwarf_lineaddr(line, &address, NULL);
  dwarf_line_srcfileno(line, &file, NULL);
  dwarf_lineno(line, &number, NULL);
  dwarf_lineendsequence(line, &ends, NULL);
  return (struct line_row){address, file, number, ends};
}

/* Of the rows at one address, only the last describes an instruction. A sequence that starts at
 * zero is code that the linker discarded. */
static void read_rows(GArray *rows, Dwarf_Line *lines, Dwarf_Signed count,
                      const GByteArray *defaults) {
  unsigned start = 0;
  for (Dwarf_Signed i = 0; i < count; i++) {
    struct line_row row = read_row(lines[i]);
    if (defaults && defaults->len == count && defaults->data[i]) row.file = 1;
    if (rows->len > start &&
        g_array_index(rows, struct line_row, rows->len - 1).address == row.address)
      g_array_set_size(rows, rows->len - 1);
    g_array_append_val(rows, row);
    if (!row.ends_sequence) continue;
    if (!g_array_index(rows, struct line_row, start).address) g_array_set_size(rows, start);
    start = rows->len;
  }
}

static int compare_rows(const void *left, const void *right) {
  const struct line_row *a = left, *b = right;
  return a->address != b->address ? compare_addresses(a, b) : b->ends_sequence - a->ends_sequence;
}

void line_table_read(struct line_table *table, Dwarf_Debug dwarf, Dwarf_Die unit, GBytes *section) {
  Dwarf_Unsigned version, offset = 0;
  Dwarf_Small table_count;
  Dwarf_Line_Context context;
  Dwarf_Line *lines;
  Dwarf_Signed count;
  table->rows = g_array_new(FALSE, FALSE, sizeof(struct line_row));
  table->paths = g_ptr_array_new_with_free_func(g_free);
  if (dwarf_srclines_b(unit, &version, &table_count, &context, NULL) != DW_DLV_OK) return;
  dwarf_srclines_table_offset(context, &offset, NULL);
  g_autoptr(GByteArray) defaults = version >= 5 ? rows_in_default_file(section, offset) : NULL;
  if (dwarf_srclines_from_linecontext(context, &lines, &count, NULL) == DW_DLV_OK)
    read_rows(table->rows, lines, count, defaults);
  dwarf_srclines_dealloc_b(context);
  g_array_sort(table->rows, compare_rows);
  read_paths(table, dwarf, unit, version);
}

void line_table_clear(struct line_table *table) {
  g_clear_pointer(&table->rows, g_array_unref);
  g_clear_pointer(&table->paths, g_ptr_array_unref);
}

const char *line_table_path(const struct line_table *table, uint64_t file) {
  return file < table->paths->len ? table->paths->pdata[file] : NULL;
}
