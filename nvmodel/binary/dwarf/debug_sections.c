/* Reads sections by name, and the index of a package: GNU's version 2, and DWARF 5's. */
#include "nvmodel/binary/dwarf/debug_sections.h"

#include "nvmodel/binary/elf/cursor.h"

enum { INDEX_HEADER = 16, ID_SIZE = 8, CELL_SIZE = 4 };

struct debug_sections debug_sections_read(const struct elf_file *file, bool is_split) {
  static const char *const names[DEBUG_SECTIONS] = {
      "info",     "types",    "abbrev", "str",  "str_offsets", "line",     "loc",
      "loclists", "rnglists", "ranges", "addr", "line_str",    "cu_index", "tu_index"};
  struct debug_sections sections = {.is_split = is_split};
  for (int i = 0; i < DEBUG_SECTIONS; i++) {
    g_autofree char *name =
        g_strconcat(".debug_", names[i], is_split && i < DEBUG_CU_INDEX ? ".dwo" : "", NULL);
    sections.of[i] = elf_file_section(file, name);
  }
  return sections;
}

void debug_sections_clear(struct debug_sections *sections) {
  for (int i = 0; i < DEBUG_SECTIONS; i++) g_clear_pointer(&sections->of[i], g_bytes_unref);
}

static uint64_t number_at(GBytes *index, uint64_t offset, unsigned size) {
  struct cursor cursor = cursor_at(index, offset);
  return cursor_take(&cursor, size);
}

/* From one; zero if there is none. */
static uint64_t find_row(GBytes *index, uint64_t buckets, uint64_t id) {
  uint64_t step = (id >> 32 & (buckets - 1)) | 1;
  for (uint64_t i = 0; i < MIN(buckets, g_bytes_get_size(index)); i++) {
    uint64_t bucket = (id + i * step) & (buckets - 1);
    uint64_t row =
        number_at(index, INDEX_HEADER + buckets * ID_SIZE + bucket * CELL_SIZE, CELL_SIZE);
    if (!row || number_at(index, INDEX_HEADER + bucket * ID_SIZE, ID_SIZE) == id) return row;
  }
  return 0;
}

/* DEBUG_SECTIONS for one that is of no use here. */
static enum debug_section section_of_column(uint64_t column, bool is_gnu) {
  switch (column) {
  case 1: return DEBUG_INFO;
  case 2: return DEBUG_TYPES;
  case 3: return DEBUG_ABBREV;
  case 4: return DEBUG_LINE;
  case 5: return is_gnu ? DEBUG_LOC : DEBUG_LOCLISTS;
  case 6: return DEBUG_STR_OFFSETS;
  case 8: return is_gnu ? DEBUG_SECTIONS : DEBUG_RNGLISTS;
  default: return DEBUG_SECTIONS;
  }
}

bool debug_sections_unpack(const struct debug_sections *package, enum debug_section index,
                           uint64_t id, struct debug_sections *share) {
  GBytes *table = package->of[index];
  struct cursor header = cursor_at(table, 0);
  bool is_gnu = cursor_take(&header, CELL_SIZE) == 2;
  uint64_t columns = cursor_take(&header, CELL_SIZE), rows = cursor_take(&header, CELL_SIZE);
  uint64_t buckets = cursor_take(&header, CELL_SIZE), row = find_row(table, buckets, id);
  if (!row) return false;
  uint64_t start = INDEX_HEADER + buckets * (ID_SIZE + CELL_SIZE), row_size = columns * CELL_SIZE;
  struct cursor headings = cursor_at(table, start);
  struct cursor offsets = cursor_at(table, start + row * row_size);
  struct cursor sizes = cursor_at(table, start + (rows + row) * row_size);
  *share = (struct debug_sections){.is_split = true};
  share->of[DEBUG_STR] = g_bytes_ref(package->of[DEBUG_STR]);
  for (uint64_t i = 0; i < columns && cursor_has_more(&sizes); i++) {
    enum debug_section section = section_of_column(cursor_take(&headings, CELL_SIZE), is_gnu);
    uint64_t offset = cursor_take(&offsets, CELL_SIZE), size = cursor_take(&sizes, CELL_SIZE);
    if (section < DEBUG_SECTIONS && !share->of[section] &&
        offset + size <= g_bytes_get_size(package->of[section]))
      share->of[section] = g_bytes_new_from_bytes(package->of[section], offset, size);
  }
  for (int i = 0; i < DEBUG_SECTIONS; i++)
    if (!share->of[i]) share->of[i] = g_bytes_new(NULL, 0);
  return true;
}
