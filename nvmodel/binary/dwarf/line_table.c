/* Reads the lists of folders and files in a line table's header, and sorts its rows. */
#include "nvmodel/binary/dwarf/line_table.h"

#include "nvmodel/binary/dwarf/debug_units.h"
#include "nvmodel/binary/dwarf/line_program.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"

#include <dwarf.h>

/* A folder or a file, as the header has it. */
struct listed {
  const char *name;
  uint64_t folder;
  const uint8_t *md5;
};

/* Past the end of the section if it has none. */
static uint64_t offset_of_table(struct debug_unit *unit) {
  struct form_value value = debug_unit_value(unit, unit->root, DW_AT_stmt_list);
  return value.class ? value.number : UINT64_MAX;
}

static int compare_rows(const void *left, const void *right) {
  const struct line_row *a = left, *b = right;
  return a->address != b->address ? compare_addresses(a, b) : b->ends_sequence - a->ends_sequence;
}

static bool are_sorted(const GArray *rows) {
  const struct line_row *row = (const void *)rows->data;
  for (unsigned i = 1; i < rows->len; i++)
    if (compare_rows(&row[i - 1], &row[i]) > 0) return false;
  return true;
}

GArray *line_table_rows(struct debug_unit *unit) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct line_row));
  if (unit->skeleton) unit = unit->skeleton;
  line_program_run(unit->file->sections.of[DEBUG_LINE], offset_of_table(unit), rows);
  if (!are_sorted(rows)) g_array_sort(rows, compare_rows);
  return rows;
}

/* Number zero is the unit's own folder or file, and is not listed. */
static void read_list_4(struct cursor *cursor, GArray *list, bool is_of_files) {
  g_array_set_size(list, 1);
  for (struct listed item = {0}; (item.name = cursor_take_string(cursor)) && *item.name;) {
    if (is_of_files) {
      item.folder = cursor_take_leb128(cursor, false);
      cursor_take_leb128(cursor, false); /* its date and its size */
      cursor_take_leb128(cursor, false);
    }
    g_array_append_val(list, item);
  }
}

static void read_list_5(const struct debug_unit *unit, struct line_lists *lists, GArray *list) {
  struct cursor *cursor = &lists->cursor;
  unsigned field_count = cursor_take(cursor, 1);
  struct cursor first_field = *cursor;
  for (unsigned i = 0; i < 2 * field_count; i++) cursor_take_leb128(cursor, false);
  uint64_t count = cursor_take_leb128(cursor, false);
  for (count = MIN(count, cursor->end - cursor->at); count; count--) {
    struct listed item = {0};
    struct cursor field = first_field;
    for (unsigned i = 0; i < field_count; i++) {
      uint64_t content = cursor_take_leb128(&field, false);
      struct form_value value = form_take(cursor, cursor_take_leb128(&field, false),
                                          (struct form_sizes){lists->offset_size, 0});
      if (content == DW_LNCT_path) item.name = debug_unit_string(unit, value);
      if (content == DW_LNCT_directory_index) item.folder = value.number;
      if (content == DW_LNCT_MD5 && value.block.end - value.block.at == MD5_SIZE)
        item.md5 = value.block.bytes + value.block.at;
    }
    g_array_append_val(list, item);
  }
}

char *path_in_unit(struct debug_unit *unit, const char *folder, const char *name) {
  const char *outer[] = {
      folder, debug_unit_string(unit, debug_unit_value(unit, unit->root, DW_AT_comp_dir))};
  g_autofree char *path = g_strdup(name);
  /* DWARF 5 lists the unit's own folder too, which may be relative. */
  if (g_strcmp0(outer[0], outer[1]) == 0) outer[0] = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(outer) && !g_path_is_absolute(path); i++) {
    if (!outer[i]) continue;
    g_autofree char *inner = path;
    path = g_build_filename(outer[i], inner, NULL);
  }
  return g_path_is_absolute(path) ? g_canonicalize_filename(path, NULL) : g_steal_pointer(&path);
}

static void clear_file(void *element) { g_free(((struct line_file *)element)->path); }

GArray *line_table_files(struct debug_unit *unit) {
  if (unit->skeleton) unit = unit->skeleton;
  struct line_lists lists =
      line_program_lists(unit->file->sections.of[DEBUG_LINE], offset_of_table(unit));
  g_autoptr(GArray) folders = g_array_new(FALSE, TRUE, sizeof(struct listed));
  g_autoptr(GArray) names = g_array_new(FALSE, TRUE, sizeof(struct listed));
  if (lists.version >= 5) {
    read_list_5(unit, &lists, folders);
    read_list_5(unit, &lists, names);
  } else {
    read_list_4(&lists.cursor, folders, false);
    read_list_4(&lists.cursor, names, true);
  }
  GArray *files = g_array_new(FALSE, FALSE, sizeof(struct line_file));
  g_array_set_clear_func(files, clear_file);
  FOR_EACH(struct listed, item, names) {
    const char *folder = item->folder < folders->len
                             ? g_array_index(folders, struct listed, item->folder).name
                             : NULL;
    struct line_file file = {item->name ? path_in_unit(unit, folder, item->name) : NULL, item->md5};
    g_array_append_val(files, file);
  }
  return files;
}
