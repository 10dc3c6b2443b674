/* Reads the three forms of address range: low and high, DWARF 4 lists and DWARF 5 lists. */
#include "nvmodel/binary/code_ranges.h"

#include "nvmodel/binary/by_address.h"

#include <dwarf.h>

/* Code that the linker discarded is left at address zero or one. */
static void add(GArray *ranges, uint64_t begin, uint64_t end, unsigned owner) {
  struct code_range range = {begin, end, owner};
  if (begin > 1 && begin < end) g_array_append_val(ranges, range);
}

static void add_low_to_high(GArray *ranges, Dwarf_Die entry, unsigned owner) {
  Dwarf_Addr low, high;
  Dwarf_Half form;
  enum Dwarf_Form_Class form_class;
  if (dwarf_lowpc(entry, &low, NULL) == DW_DLV_OK &&
      dwarf_highpc_b(entry, &high, &form, &form_class, NULL) == DW_DLV_OK)
    add(ranges, low, form_class == DW_FORM_CLASS_CONSTANT ? low + high : high, owner);
}

static void add_list_4(GArray *ranges, Dwarf_Debug dwarf, Dwarf_Die entry, Dwarf_Off offset,
                       uint64_t base, unsigned owner) {
  Dwarf_Ranges *list;
  Dwarf_Signed count;
  Dwarf_Unsigned bytes;
  if (dwarf_get_ranges_b(dwarf, offset, entry, &offset, &list, &count, &bytes, NULL) != DW_DLV_OK)
    return;
  for (Dwarf_Signed i = 0; i < count; i++) {
    if (list[i].dwr_type == DW_RANGES_ADDRESS_SELECTION) base = list[i].dwr_addr2;
    if (list[i].dwr_type == DW_RANGES_ENTRY)
      add(ranges, base + list[i].dwr_addr1, base + list[i].dwr_addr2, owner);
  }
  dwarf_ranges_dealloc(dwarf, list, count);
}

static void add_list_5(GArray *ranges, Dwarf_Attribute attribute, Dwarf_Half form,
                       Dwarf_Unsigned list, uint64_t base, unsigned owner) {
  Dwarf_Rnglists_Head head;
  Dwarf_Unsigned count, offset;
  if (dwarf_rnglists_get_rle_head(attribute, form, list, &head, &count, &offset, NULL) != DW_DLV_OK)
    return;
  for (Dwarf_Unsigned i = 0; i < count; i++) {
    unsigned size, kind;
    Dwarf_Unsigned raw_begin, raw_end, begin, end;
    Dwarf_Bool unavailable = false;
    if (dwarf_get_rnglists_entry_fields_a(head, i, &size, &kind, &raw_begin, &raw_end, &unavailable,
                                          &begin, &end, NULL) != DW_DLV_OK)
      break;
    if (kind == DW_RLE_offset_pair)
      add(ranges, base + raw_begin, base + raw_end, owner);
    else if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx)
      base = begin;
    else if (kind != DW_RLE_end_of_list && !unavailable)
      add(ranges, begin, end, owner);
  }
  dwarf_dealloc_rnglists_head(head);
}

static void add_list(GArray *ranges, Dwarf_Debug dwarf, Dwarf_Die entry, Dwarf_Attribute attribute,
                     uint64_t base, unsigned owner) {
  Dwarf_Half form, version, offset_size;
  Dwarf_Unsigned list;
  if (dwarf_whatform(attribute, &form, NULL) != DW_DLV_OK ||
      dwarf_get_version_of_die(entry, &version, &offset_size) != DW_DLV_OK)
    return;
  int status = form == DW_FORM_sec_offset ? dwarf_global_formref(attribute, &list, NULL)
                                          : dwarf_formudata(attribute, &list, NULL);
  if (status != DW_DLV_OK) return;
  if (version >= 5)
    add_list_5(ranges, attribute, form, list, base, owner);
  else
    add_list_4(ranges, dwarf, entry, list, base, owner);
}

bool code_ranges_add(GArray *ranges, Dwarf_Debug dwarf, Dwarf_Die entry, uint64_t base,
                     unsigned owner) {
  unsigned before = ranges->len;
  Dwarf_Attribute attribute;
  if (dwarf_attr(entry, DW_AT_ranges, &attribute, NULL) == DW_DLV_OK) {
    add_list(ranges, dwarf, entry, attribute, base, owner);
    dwarf_dealloc_attribute(attribute);
  } else {
    add_low_to_high(ranges, entry, owner);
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
