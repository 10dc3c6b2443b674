/* Reads location expressions. */
#include "nvmodel/binary/dwarf/locations.h"

#include "nvmodel/binary/dwarf/address_lists.h"
#include "nvmodel/containers/for_each.h"

struct piece {
  struct location location;
  unsigned operations;
  bool is_understood;
};

/* The forms of an operation's operands, as those of attributes. */
struct operands {
  unsigned first, second;
};

/* False for an operation whose size is not known. */
static bool operands_of(unsigned code, struct operands *operands) {
  static const struct operands known[] = {
      [DW_OP_addr] = {DW_FORM_addr, 0},
      [DW_OP_addrx] = {DW_FORM_addrx, 0},
      [DW_OP_GNU_addr_index] = {DW_FORM_addrx, 0},
      [DW_OP_const1u] = {DW_FORM_data1, 0},
      [DW_OP_const1s] = {DW_FORM_data1, 0},
      [DW_OP_const2u] = {DW_FORM_data2, 0},
      [DW_OP_const2s] = {DW_FORM_data2, 0},
      [DW_OP_const4u] = {DW_FORM_data4, 0},
      [DW_OP_const4s] = {DW_FORM_data4, 0},
      [DW_OP_const8u] = {DW_FORM_data8, 0},
      [DW_OP_const8s] = {DW_FORM_data8, 0},
      [DW_OP_constu] = {DW_FORM_udata, 0},
      [DW_OP_consts] = {DW_FORM_sdata, 0},
      [DW_OP_pick] = {DW_FORM_data1, 0},
      [DW_OP_plus_uconst] = {DW_FORM_udata, 0},
      [DW_OP_bra] = {DW_FORM_data2, 0},
      [DW_OP_skip] = {DW_FORM_data2, 0},
      [DW_OP_regx] = {DW_FORM_udata, 0},
      [DW_OP_fbreg] = {DW_FORM_sdata, 0},
      [DW_OP_bregx] = {DW_FORM_udata, DW_FORM_sdata},
      [DW_OP_piece] = {DW_FORM_udata, 0},
      [DW_OP_deref_size] = {DW_FORM_data1, 0},
      [DW_OP_implicit_value] = {DW_FORM_block, 0},
      [DW_OP_implicit_pointer] = {DW_FORM_ref_addr, DW_FORM_sdata},
      [DW_OP_GNU_implicit_pointer] = {DW_FORM_ref_addr, DW_FORM_sdata},
      [DW_OP_entry_value] = {DW_FORM_block, 0},
      [DW_OP_GNU_entry_value] = {DW_FORM_block, 0},
      [DW_OP_convert] = {DW_FORM_udata, 0},
      [DW_OP_GNU_convert] = {DW_FORM_udata, 0},
      [DW_OP_GNU_parameter_ref] = {DW_FORM_data4, 0},
  };
  *operands = code < G_N_ELEMENTS(known) ? known[code] : (struct operands){0};
  if (code >= DW_OP_breg0 && code <= DW_OP_breg31) operands->first = DW_FORM_sdata;
  return operands->first || (code >= DW_OP_deref && code <= DW_OP_reg31) ||
         code == DW_OP_call_frame_cfa || code == DW_OP_stack_value || code == DW_OP_GNU_uninit;
}

static bool start_piece(struct location *location, const struct debug_unit *unit, unsigned code,
                        struct form_value operand) {
  location->offset = (int64_t)operand.number;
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
  } else if (operand.class == VALUE_ADDRESS || operand.class == VALUE_ADDRESS_INDEX) {
    location->base = BASE_ABSOLUTE;
    location->offset = (int64_t)debug_unit_address(unit, operand);
  } else {
    return false;
  }
  return true;
}

static bool extend_piece(struct location *location, unsigned code, uint64_t operand) {
  if (location->is_value || location->is_indirect) return false;
  if (code == DW_OP_plus_uconst) location->offset = (int64_t)(location->offset + operand);
  location->is_value = code == DW_OP_stack_value;
  location->is_indirect = code == DW_OP_deref;
  return code == DW_OP_plus_uconst || location->is_value || location->is_indirect;
}

static void add_expression(GArray *locations, const struct debug_unit *unit,
                           struct list_item item) {
  struct location whole = {.begin = item.begin, .end = item.end};
  struct piece piece = {.location = whole};
  while (cursor_has_more(&item.expression)) {
    unsigned code = cursor_take(&item.expression, 1);
    struct operands forms;
    if (!operands_of(code, &forms)) return;
    struct form_value operand = form_take(&item.expression, forms.first, unit->sizes);
    form_take(&item.expression, forms.second, unit->sizes);
    if (code == DW_OP_piece) {
      piece.location.piece_size = operand.number;
      if (piece.is_understood) g_array_append_val(locations, piece.location);
      whole.piece_offset += operand.number;
      piece = (struct piece){.location = whole};
    } else if (piece.operations++) {
      piece.is_understood &= extend_piece(&piece.location, code, operand.number);
    } else {
      piece.is_understood = start_piece(&piece.location, unit, code, operand);
    }
  }
  if (piece.is_understood) g_array_append_val(locations, piece.location);
}

GArray *locations_of(struct debug_units *dwarf, Dwarf_Off entry, Dwarf_Half name) {
  GArray *locations = g_array_new(FALSE, FALSE, sizeof(struct location));
  struct debug_unit *unit = debug_unit_of(dwarf, entry);
  struct form_value value = debug_unit_value(unit, entry, name);
  if (!value.class) return locations;
  add_expression(locations, unit, (struct list_item){0, UINT64_MAX, value.block});
  g_autoptr(GArray) items = address_list_read(unit, value, LIST_OF_LOCATIONS);
  FOR_EACH(struct list_item, item, items) { add_expression(locations, unit, *item); }
  return locations;
}

uint64_t location_fixed(struct debug_units *dwarf, Dwarf_Off entry) {
  g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(struct location));
  struct debug_unit *unit = debug_unit_of(dwarf, entry);
  struct form_value value = debug_unit_value(unit, entry, DW_AT_location);
  add_expression(locations, unit, (struct list_item){0, UINT64_MAX, value.block});
  const struct location *only = locations->len == 1 ? (void *)locations->data : NULL;
  return only && only->base == BASE_ABSOLUTE && !only->is_value && !only->is_indirect &&
                 !only->piece_size
             ? (uint64_t)only->offset
             : 0;
}
