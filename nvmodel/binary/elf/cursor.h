/* Reads the little-endian numbers and the strings of a section, and nothing outside it. */
#ifndef PARLANCE_NVMODEL_BINARY_ELF_CURSOR_H
#define PARLANCE_NVMODEL_BINARY_ELF_CURSOR_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Reads zeroes past its end. */
struct cursor {
  const uint8_t *bytes;
  uint64_t at, end;
};

static inline struct cursor cursor_at(GBytes *section, uint64_t offset) {
  size_t size;
  const uint8_t *bytes = g_bytes_get_data(section, &size);
  return (struct cursor){bytes, MIN(offset, size), size};
}

static inline bool cursor_has_more(const struct cursor *cursor) { return cursor->at < cursor->end; }

static inline void cursor_skip(struct cursor *cursor, uint64_t size) {
  cursor->at += MIN(size, cursor->end - cursor->at);
}

static inline struct cursor cursor_take_block(struct cursor *cursor, uint64_t size) {
  uint64_t start = cursor->at;
  cursor_skip(cursor, size);
  return (struct cursor){cursor->bytes, start, cursor->at};
}

static inline uint64_t cursor_take(struct cursor *cursor, unsigned size) {
  uint64_t number = 0;
  for (unsigned i = 0; i < MIN(size, sizeof number) && cursor_has_more(cursor); i++)
    number |= (uint64_t)cursor->bytes[cursor->at++] << 8 * i;
  return number;
}

static inline uint64_t cursor_take_leb128(struct cursor *cursor, bool is_signed) {
  if (!is_signed && cursor_has_more(cursor) && cursor->bytes[cursor->at] < 0x80)
    return cursor->bytes[cursor->at++]; /* as most are */
  uint64_t number = 0, byte = 0x80;
  unsigned shift = 0;
  for (; byte & 0x80 && shift < 64; shift += 7) {
    byte = cursor_take(cursor, 1);
    number |= (byte & 0x7F) << shift;
  }
  return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

/* NULL if it has no end. */
static inline const char *cursor_take_string(struct cursor *cursor) {
  if (!cursor_has_more(cursor)) return NULL;
  const char *text = (const char *)cursor->bytes + cursor->at;
  size_t room = cursor->end - cursor->at, length = strnlen(text, room);
  cursor_skip(cursor, length + 1);
  return length < room ? text : NULL;
}

/* What follows one of DWARF's initial lengths, which also tell how large its offsets are. */
static inline struct cursor cursor_take_unit(struct cursor *cursor, unsigned *offset_size) {
  uint64_t length = cursor_take(cursor, 4);
  *offset_size = length == UINT32_MAX ? 8 : 4;
  return cursor_take_block(cursor, *offset_size == 8 ? cursor_take(cursor, 8) : length);
}

#endif
