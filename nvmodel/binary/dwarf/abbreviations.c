/* Copies the tables of `.debug_abbrev`, one declaration after the other. */
#include "nvmodel/binary/dwarf/abbreviations.h"

#include "nvmodel/binary/elf/cursor.h"

#include <dwarf.h>

/* A stretch of the numbers for vendors that none of them uses. */
enum { FIRST_THIRD_BYTE = 0x3500, STANDARD_ATTRIBUTES = 0xff };

unsigned third_byte_attribute(uint64_t attribute) {
  return FIRST_THIRD_BYTE + MIN(attribute, STANDARD_ATTRIBUTES);
}

static uint64_t copy_number(GByteArray *copy, struct cursor *cursor) {
  uint64_t start = cursor->at, number = cursor_take_leb128(cursor, false);
  g_byte_array_append(copy, cursor->bytes + start, cursor->at - start);
  return number;
}

static void copy_attributes(GByteArray *copy, struct cursor *cursor) {
  for (;;) {
    uint64_t attribute = copy_number(copy, cursor), form = copy_number(copy, cursor);
    if (!attribute && !form) return;
    if (form == DW_FORM_implicit_const) copy_number(copy, cursor);
    if (form != DW_FORM_strx3) continue;
    unsigned third = third_byte_attribute(attribute);
    copy->data[copy->len - 1] = DW_FORM_strx2;
    g_byte_array_append(copy, (uint8_t[]){0x80 | (third & 0x7f), third >> 7, DW_FORM_data1}, 3);
  }
}

GBytes *abbreviations_rewrite(GBytes *section, GHashTable *starts) {
  GByteArray *copy = g_byte_array_new();
  for (struct cursor cursor = cursor_at(section, 0); cursor_has_more(&cursor);) {
    g_hash_table_insert(starts, GSIZE_TO_POINTER(cursor.at), GUINT_TO_POINTER(copy->len));
    while (copy_number(copy, &cursor)) {
      copy_number(copy, &cursor); /* the tag, and whether it has children */
      copy_number(copy, &cursor);
      copy_attributes(copy, &cursor);
    }
  }
  return g_byte_array_free_to_bytes(copy);
}
