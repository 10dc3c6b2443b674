/* Reads a table only as far as it is needed, since of most units only the root is. */
#include "nvmodel/binary/dwarf/abbreviations.h"

#include <dwarf.h>

bool attribute_form_take(struct cursor *attributes, struct attribute_form *attribute) {
  attribute->name = cursor_take_leb128(attributes, false);
  attribute->form = cursor_take_leb128(attributes, false);
  attribute->constant =
      attribute->form == DW_FORM_implicit_const ? cursor_take_leb128(attributes, true) : 0;
  return attribute->name || attribute->form;
}

static struct abbreviation declared_at(struct cursor cursor) {
  unsigned tag = cursor_take_leb128(&cursor, false);
  bool has_children = cursor_take(&cursor, 1);
  return (struct abbreviation){tag, has_children, cursor};
}

/* Returns where its declaration starts, or zero. */
static uint64_t read_up_to(struct abbreviations *table, uint64_t wanted) {
  for (uint64_t code; (code = cursor_take_leb128(&table->unread, false));) {
    uint64_t start = table->unread.at;
    struct attribute_form attribute;
    g_hash_table_insert(table->by_code, GSIZE_TO_POINTER(code), GSIZE_TO_POINTER(start));
    table->unread = declared_at(table->unread).attributes;
    while (attribute_form_take(&table->unread, &attribute)) continue;
    if (code == wanted) return start;
  }
  table->unread.end = table->unread.at; /* Another unit's table follows. */
  return 0;
}

struct abbreviation abbreviations_find(struct abbreviations *table, uint64_t code) {
  if (!table->by_code) table->by_code = g_hash_table_new(NULL, NULL);
  uint64_t start = GPOINTER_TO_SIZE(g_hash_table_lookup(table->by_code, GSIZE_TO_POINTER(code)));
  if (!start) start = read_up_to(table, code);
  if (!start) return (struct abbreviation){0};
  return declared_at((struct cursor){table->unread.bytes, start, table->unread.end});
}

void abbreviations_clear(struct abbreviations *table) {
  g_clear_pointer(&table->by_code, g_hash_table_unref);
}
