/* Reads the two forms of address range: low and high, and lists. */
#include "nvmodel/binary/dwarf/code_ranges.h"

#include "nvmodel/binary/dwarf/address_lists.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"

#include <dwarf.h>

/* Code that the linker discarded is left at address zero or one. */
static void add(GArray *ranges, uint64_t begin, uint64_t end, unsigned owner) {
  struct code_range range = {begin, end, owner};
  if (begin > 1 && begin < end) g_array_append_val(ranges, range);
}

bool code_ranges_add(GArray *ranges, struct debug_units *dwarf, Dwarf_Off entry, unsigned owner) {
  struct debug_unit *unit = debug_unit_of(dwarf, entry);
  struct form_value high = debug_unit_value(unit, entry, DW_AT_high_pc);
  struct form_value list = debug_unit_value(unit, entry, DW_AT_ranges);
  unsigned before = ranges->len;
  if (list.class) {
    g_autoptr(GArray) items = address_list_read(unit, list, LIST_OF_RANGES);
    FOR_EACH(struct list_item, item, items) { add(ranges, item->begin, item->end, owner); }
  } else if (high.class) {
    uint64_t low = debug_unit_address(unit, debug_unit_value(unit, entry, DW_AT_low_pc));
    add(ranges, low,
        high.class == VALUE_CONSTANT ? low + high.number : debug_unit_address(unit, high), owner);
  }
  return ranges->len > before;
}

/* The sort is stable, so an inner range follows an outer one that starts with it. */
void code_ranges_sort(GArray *ranges) { g_array_sort(ranges, compare_addresses); }

const struct code_range *code_ranges_find(GArray *ranges, uint64_t address) {
  for (size_t i = count_at_or_below(ranges, address); i > 0; i--) {
    const struct code_range *range = &g_array_index(ranges, struct code_range, i - 1);
    if (address < range->end) return range;
  }
  return NULL;
}
