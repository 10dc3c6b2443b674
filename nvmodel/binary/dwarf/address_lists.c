/* Reads the lists of DWARF 4, of its split units, and of DWARF 5. libdwarf 20210528 cannot read
 * those of split units. */
#include "nvmodel/binary/dwarf/address_lists.h"

#include <dwarf.h>

struct reading {
  const struct debug_unit *unit;
  enum list_kind kind;
  struct cursor cursor;
  uint64_t base;
  bool is_discarded; /* the linker has dropped the code at `base` */
  GArray *items;
};

static uint64_t take_number(struct reading *reading) {
  return cursor_take_leb128(&reading->cursor, false);
}

static uint64_t take_address(struct reading *reading, unsigned form) {
  return debug_unit_address(reading->unit, form_take(&reading->cursor, form, reading->unit->sizes));
}

static void set_base(struct reading *reading, uint64_t base) {
  reading->base = base;
  reading->is_discarded = !base;
}

static void add_item(struct reading *reading, uint64_t begin, uint64_t end) {
  struct list_item item = {begin, end, {0}};
  unsigned form = reading->unit->version >= 5 ? DW_FORM_block : DW_FORM_block2;
  if (reading->kind == LIST_OF_LOCATIONS)
    item.expression = form_take(&reading->cursor, form, reading->unit->sizes).block;
  if (begin < end) g_array_append_val(reading->items, item);
}

/* Before DWARF 5, a base of zero only says that the addresses after it are whole ones. */
static bool take_pair(struct reading *reading) {
  uint64_t begin = cursor_take(&reading->cursor, reading->unit->sizes.address);
  uint64_t end = cursor_take(&reading->cursor, reading->unit->sizes.address);
  if (begin == UINT64_MAX)
    reading->base = end;
  else if (begin || end)
    add_item(reading, reading->base + begin, reading->base + end);
  return begin || end;
}

/* The kinds of range are numbered as those of location are, but have no default among them. */
static bool take_item(struct reading *reading) {
  unsigned kind = cursor_take(&reading->cursor, 1);
  uint64_t begin, end;
  kind += reading->kind == LIST_OF_RANGES && kind >= DW_LLE_default_location;
  unsigned form = kind < DW_LLE_offset_pair ? DW_FORM_addrx : DW_FORM_addr;
  switch (kind) {
  case DW_LLE_base_addressx:
  case DW_LLE_base_address: set_base(reading, take_address(reading, form)); return true;
  case DW_LLE_startx_endx:
  case DW_LLE_start_end:
    begin = take_address(reading, form);
    end = take_address(reading, form);
    break;
  case DW_LLE_startx_length:
  case DW_LLE_start_length:
    begin = take_address(reading, form);
    end = begin +
          (reading->unit->version >= 5 ? take_number(reading) : cursor_take(&reading->cursor, 4));
    break;
  case DW_LLE_offset_pair:
    begin = reading->base + take_number(reading);
    end = reading->base + take_number(reading);
    if (reading->is_discarded) end = begin;
    break;
  case DW_LLE_default_location: begin = end = 0; break;
  default: return false;
  }
  add_item(reading, begin, end);
  return true;
}

static struct cursor find_list(const struct debug_unit *unit, struct form_value value,
                               enum list_kind kind) {
  const struct debug_unit *skeleton = unit->skeleton;
  GBytes *const *of = unit->file->sections.of;
  if (unit->version < 5 && kind == LIST_OF_LOCATIONS) return cursor_at(of[DEBUG_LOC], value.number);
  if (unit->version < 5 && !skeleton) return cursor_at(of[DEBUG_RANGES], value.number);
  if (unit->version < 5)
    return cursor_at(skeleton->file->sections.of[DEBUG_RANGES],
                     skeleton->range_lists + value.number);
  GBytes *section = of[kind == LIST_OF_RANGES ? DEBUG_RNGLISTS : DEBUG_LOCLISTS];
  if (value.class != VALUE_LIST_INDEX) return cursor_at(section, value.number);
  uint64_t start = kind == LIST_OF_RANGES ? unit->range_lists : unit->location_lists;
  struct cursor offset = cursor_at(section, start + value.number * unit->sizes.offset);
  return cursor_at(section, start + cursor_take(&offset, unit->sizes.offset));
}

GArray *address_list_read(const struct debug_unit *unit, struct form_value value,
                          enum list_kind kind) {
  struct reading reading = {.unit = unit,
                            .kind = kind,
                            .cursor = find_list(unit, value, kind),
                            .base = (unit->skeleton ? unit->skeleton : unit)->base_address,
                            .items = g_array_new(FALSE, FALSE, sizeof(struct list_item))};
  /* Before DWARF 4, an offset has the form of a constant. */
  bool is_list = value.class == VALUE_SECTION_OFFSET || value.class == VALUE_LIST_INDEX ||
                 (value.class == VALUE_CONSTANT && unit->version < 4);
  bool has_kinds = unit->version >= 5 || (unit->skeleton && kind == LIST_OF_LOCATIONS);
  while (is_list && (has_kinds ? take_item(&reading) : take_pair(&reading))) continue;
  return reading.items;
}
