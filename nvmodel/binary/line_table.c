/* Reads a unit's lines and file names into a form that can be searched. */
#include "nvmodel/binary/line_table.h"

#include "nvmodel/binary/by_address.h"
#include "nvmodel/binary/line_program.h"

#include <dwarf.h>

static void read_paths(struct line_table *table, Dwarf_Debug dwarf, Dwarf_Die unit,
                       unsigned version) {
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

static int compare_rows(const void *left, const void *right) {
  const struct line_row *a = left, *b = right;
  return a->address != b->address ? compare_addresses(a, b) : b->ends_sequence - a->ends_sequence;
}

static bool find_program(Dwarf_Die unit, Dwarf_Off *offset) {
  Dwarf_Attribute attribute;
  if (dwarf_attr(unit, DW_AT_stmt_list, &attribute, NULL) != DW_DLV_OK) return false;
  bool is_found = dwarf_global_formref(attribute, offset, NULL) == DW_DLV_OK;
  dwarf_dealloc_attribute(attribute);
  return is_found;
}

void line_table_read(struct line_table *table, Dwarf_Debug dwarf, Dwarf_Die unit, GBytes *section) {
  Dwarf_Off offset;
  table->rows = g_array_new(FALSE, FALSE, sizeof(struct line_row));
  table->paths = g_ptr_array_new_with_free_func(g_free);
  unsigned version =
      find_program(unit, &offset) ? line_program_run(section, offset, table->rows) : 0;
  if (!version) return;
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
