/* Reads location expressions and the lists of DWARF 4 and 5. */
#include "nvmodel/plain/locations.h"

struct piece {
  struct location location;
  unsigned operations;
  bool is_understood;
};

static bool start_piece(struct location *location, Dwarf_Die die, Dwarf_Small code,
                        Dwarf_Unsigned operand) {
  Dwarf_Addr address = operand;
  location->offset = (int64_t)operand;
  if (code >= DW_OP_reg0 && code <= DW_OP_reg31) {
    location->base = code - DW_OP_reg0;
    location->offset = 0;
    location->is_value = true;
  } else if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
    location->base = code - DW_OP_breg0;
  } else if (code == DW_OP_fbreg) {
    location->base = BASE_FRAME;
  } else if (code == DW_OP_call_frame_cfa) {
    location->base = BASE_CFA;
    location->offset = 0;
  } else if (code == DW_OP_addr ||
             (code == DW_OP_addrx &&
              dwarf_debug_addr_index_to_addr(die, operand, &address, NULL) == DW_DLV_OK)) {
    location->base = BASE_ABSOLUTE;
    location->offset = (int64_t)address;
  } else {
    return false;
  }
  return true;
}

static bool extend_piece(struct location *location, Dwarf_Small code, Dwarf_Unsigned operand) {
  if (location->is_value || location->is_indirect) return false;
  if (code == DW_OP_plus_uconst) location->offset = (int64_t)(location->offset + operand);
  location->is_value = code == DW_OP_stack_value;
  location->is_indirect = code == DW_OP_deref;
  return code == DW_OP_plus_uconst || location->is_value || location->is_indirect;
}

static void add_expression(GArray *locations, Dwarf_Die die, Dwarf_Locdesc_c expression,
                           Dwarf_Unsigned count, struct location whole) {
  struct piece piece = {.location = whole};
  for (Dwarf_Unsigned i = 0; i < count; i++) {
    Dwarf_Small code;
    Dwarf_Unsigned operand, unused;
    if (dwarf_get_location_op_value_c(expression, i, &code, &operand, &unused, &unused, &unused,
                                      NULL) != DW_DLV_OK)
      return;
    if (code == DW_OP_piece) {
      piece.location.piece_size = operand;
      if (piece.is_understood) g_array_append_val(locations, piece.location);
      whole.piece_offset += operand;
      piece = (struct piece){.location = whole};
    } else if (piece.operations++) {
      piece.is_understood &= extend_piece(&piece.location, code, operand);
    } else {
      piece.is_understood = start_piece(&piece.location, die, code, operand);
    }
  }
  if (piece.is_understood) g_array_append_val(locations, piece.location);
}

static void add_list(GArray *locations, Dwarf_Die die, Dwarf_Attribute attribute) {
  Dwarf_Loc_Head_c head;
  Dwarf_Unsigned count;
  if (dwarf_get_loclist_c(attribute, &head, &count, NULL) != DW_DLV_OK) return;
  for (Dwarf_Unsigned i = 0; i < count; i++) {
    Dwarf_Small kind, source;
    Dwarf_Unsigned unused, operations;
    Dwarf_Addr begin, end;
    Dwarf_Bool unavailable = false;
    Dwarf_Locdesc_c expression;
    if (dwarf_get_locdesc_entry_d(head, i, &kind, &unused, &unused, &unavailable, &begin, &end,
                                  &operations, &expression, &source, &unused, &unused,
                                  NULL) != DW_DLV_OK)
      break;
    struct location whole = {.begin = begin, .end = end};
    if (source == DW_LKIND_expression) whole = (struct location){.end = UINT64_MAX};
    if (!unavailable) add_expression(locations, die, expression, operations, whole);
  }
  dwarf_loc_head_c_dealloc(head);
}

GArray *locations_of(Dwarf_Debug dwarf, Dwarf_Off entry, Dwarf_Half name) {
  GArray *locations = g_array_new(FALSE, FALSE, sizeof(struct location));
  Dwarf_Die die;
  Dwarf_Attribute attribute;
  if (!entry || dwarf_offdie_b(dwarf, entry, true, &die, NULL) != DW_DLV_OK) return locations;
  if (dwarf_attr(die, name, &attribute, NULL) == DW_DLV_OK) {
    add_list(locations, die, attribute);
    dwarf_dealloc_attribute(attribute);
  }
  dwarf_dealloc_die(die);
  return locations;
}

uint64_t location_fixed(Dwarf_Debug dwarf, Dwarf_Off entry) {
  Dwarf_Die die;
  Dwarf_Attribute attribute;
  Dwarf_Half form = 0;
  if (dwarf_offdie_b(dwarf, entry, true, &die, NULL) != DW_DLV_OK) return 0;
  g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(struct location));
  if (dwarf_attr(die, DW_AT_location, &attribute, NULL) == DW_DLV_OK) {
    dwarf_whatform(attribute, &form, NULL);
    if (form == DW_FORM_exprloc || form == DW_FORM_block1) add_list(locations, die, attribute);
    dwarf_dealloc_attribute(attribute);
  }
  dwarf_dealloc_die(die);
  const struct location *only = locations->len == 1 ? (void *)locations->data : NULL;
  return only && only->base == BASE_ABSOLUTE && !only->is_value && !only->is_indirect &&
                 !only->piece_size
             ? (uint64_t)only->offset
             : 0;
}
