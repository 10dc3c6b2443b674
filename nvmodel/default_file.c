/* Steps through a line program, minding only what makes a row or chooses a file. */
#include "nvmodel/default_file.h"

#include <dwarf.h>
#include <stdbool.h>

/* Reads zeroes past its end. */
struct cursor {
  const uint8_t *bytes;
  uint64_t at, end;
};

static void skip(struct cursor *cursor, uint64_t size) {
  cursor->at += MIN(size, cursor->end - cursor->at);
}

static uint64_t take(struct cursor *cursor, unsigned size) {
  uint64_t number = 0;
  for (unsigned i = 0; i < size && cursor->at < cursor->end; i++)
    number |= (uint64_t)cursor->bytes[cursor->at++] << 8 * i;
  return number;
}

static uint64_t take_leb128(struct cursor *cursor) {
  uint64_t number = 0, byte = 0x80;
  for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7)
    number |= ((byte = take(cursor, 1)) & 0x7F) << shift;
  return number;
}

/* Leaves the cursor on the program, and returns the first special opcode. */
static unsigned read_header(struct cursor *cursor, uint8_t *operand_counts) {
  enum { VERSION_AND_SIZES = 4, LINE_PARAMETERS = 5 };
  uint64_t length = take(cursor, 4);
  unsigned offset_size = length == UINT32_MAX ? 8 : 4;
  if (offset_size == 8) length = take(cursor, 8);
  cursor->end = cursor->at + MIN(length, cursor->end - cursor->at);
  skip(cursor, VERSION_AND_SIZES);
  uint64_t header_length = take(cursor, offset_size);
  struct cursor header = *cursor;
  skip(cursor, header_length);
  skip(&header, LINE_PARAMETERS);
  unsigned first_special = take(&header, 1);
  for (unsigned opcode = 1; opcode < first_special; opcode++)
    operand_counts[opcode] = take(&header, 1);
  return first_special;
}

static bool extended_opcode_ends_sequence(struct cursor *cursor) {
  uint64_t length = take_leb128(cursor);
  struct cursor operation = *cursor;
  skip(cursor, length);
  return take(&operation, 1) == DW_LNE_end_sequence;
}

GByteArray *rows_in_default_file(GBytes *section, uint64_t offset) {
  GByteArray *rows = g_byte_array_new();
  struct cursor cursor = {g_bytes_get_data(section, NULL), 0, g_bytes_get_size(section)};
  uint8_t operand_counts[UINT8_MAX] = {0}, is_default = true;
  skip(&cursor, offset);
  unsigned first_special = read_header(&cursor, operand_counts);
  while (cursor.at < cursor.end) {
    unsigned opcode = take(&cursor, 1);
    if (opcode >= first_special || opcode == DW_LNS_copy) {
      g_byte_array_append(rows, &is_default, 1);
    } else if (opcode == DW_LNS_fixed_advance_pc) {
      skip(&cursor, 2);
    } else if (opcode) {
      is_default &= opcode != DW_LNS_set_file;
      for (unsigned i = 0; i < operand_counts[opcode]; i++) take_leb128(&cursor);
    } else if (extended_opcode_ends_sequence(&cursor)) {
      g_byte_array_append(rows, &is_default, 1);
      is_default = true;
    }
  }
  return rows;
}
