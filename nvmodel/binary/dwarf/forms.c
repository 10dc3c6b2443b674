/* Knows the class and the size of each form. */
#include "nvmodel/binary/dwarf/forms.h"

#include <dwarf.h>

enum { UNSIGNED_LEB = -1, SIGNED_LEB = -2, OFFSET_SIZE = -3, ADDRESS_SIZE = -4 };

/* The size of a block is that of its length. */
struct form {
  enum value_class class;
  int size;
};

static struct form describe(unsigned form) {
  static const struct form standard[] = {
      [DW_FORM_data1] = {VALUE_CONSTANT, 1},
      [DW_FORM_data2] = {VALUE_CONSTANT, 2},
      [DW_FORM_data4] = {VALUE_CONSTANT, 4},
      [DW_FORM_data8] = {VALUE_CONSTANT, 8},
      [DW_FORM_udata] = {VALUE_CONSTANT, UNSIGNED_LEB},
      [DW_FORM_sdata] = {VALUE_CONSTANT, SIGNED_LEB},
      [DW_FORM_flag] = {VALUE_FLAG, 1},
      [DW_FORM_flag_present] = {VALUE_FLAG, 0},
      [DW_FORM_block1] = {VALUE_BLOCK, 1},
      [DW_FORM_block2] = {VALUE_BLOCK, 2},
      [DW_FORM_block4] = {VALUE_BLOCK, 4},
      [DW_FORM_block] = {VALUE_BLOCK, UNSIGNED_LEB},
      [DW_FORM_exprloc] = {VALUE_BLOCK, UNSIGNED_LEB},
      [DW_FORM_data16] = {VALUE_BLOCK, 0},
      [DW_FORM_addr] = {VALUE_ADDRESS, ADDRESS_SIZE},
      [DW_FORM_addrx] = {VALUE_ADDRESS_INDEX, UNSIGNED_LEB},
      [DW_FORM_addrx1] = {VALUE_ADDRESS_INDEX, 1},
      [DW_FORM_addrx2] = {VALUE_ADDRESS_INDEX, 2},
      [DW_FORM_addrx3] = {VALUE_ADDRESS_INDEX, 3},
      [DW_FORM_addrx4] = {VALUE_ADDRESS_INDEX, 4},
      [DW_FORM_sec_offset] = {VALUE_SECTION_OFFSET, OFFSET_SIZE},
      [DW_FORM_loclistx] = {VALUE_LIST_INDEX, UNSIGNED_LEB},
      [DW_FORM_rnglistx] = {VALUE_LIST_INDEX, UNSIGNED_LEB},
      [DW_FORM_string] = {VALUE_STRING, 0},
      [DW_FORM_strp] = {VALUE_STRING_OFFSET, OFFSET_SIZE},
      [DW_FORM_line_strp] = {VALUE_LINE_STRING_OFFSET, OFFSET_SIZE},
      [DW_FORM_strp_sup] = {VALUE_COMMON_STRING_OFFSET, OFFSET_SIZE},
      [DW_FORM_strx] = {VALUE_STRING_INDEX, UNSIGNED_LEB},
      [DW_FORM_strx1] = {VALUE_STRING_INDEX, 1},
      [DW_FORM_strx2] = {VALUE_STRING_INDEX, 2},
      [DW_FORM_strx3] = {VALUE_STRING_INDEX, 3},
      [DW_FORM_strx4] = {VALUE_STRING_INDEX, 4},
      [DW_FORM_ref1] = {VALUE_UNIT_REFERENCE, 1},
      [DW_FORM_ref2] = {VALUE_UNIT_REFERENCE, 2},
      [DW_FORM_ref4] = {VALUE_UNIT_REFERENCE, 4},
      [DW_FORM_ref8] = {VALUE_UNIT_REFERENCE, 8},
      [DW_FORM_ref_udata] = {VALUE_UNIT_REFERENCE, UNSIGNED_LEB},
      [DW_FORM_ref_addr] = {VALUE_FILE_REFERENCE, OFFSET_SIZE},
      [DW_FORM_ref_sup4] = {VALUE_COMMON_REFERENCE, 4},
      [DW_FORM_ref_sup8] = {VALUE_COMMON_REFERENCE, 8},
      [DW_FORM_ref_sig8] = {VALUE_SIGNATURE, 8},
  };
  if (form == DW_FORM_GNU_addr_index) form = DW_FORM_addrx;
  if (form == DW_FORM_GNU_str_index) form = DW_FORM_strx;
  if (form == DW_FORM_GNU_strp_alt) form = DW_FORM_strp_sup;
  if (form == DW_FORM_GNU_ref_alt) return (struct form){VALUE_COMMON_REFERENCE, OFFSET_SIZE};
  return form < G_N_ELEMENTS(standard) ? standard[form] : (struct form){0};
}

static uint64_t take_number(struct cursor *cursor, int size, struct form_sizes sizes) {
  switch (size) {
  case UNSIGNED_LEB:
  case SIGNED_LEB: return cursor_take_leb128(cursor, size == SIGNED_LEB);
  case OFFSET_SIZE: return cursor_take(cursor, sizes.offset);
  case ADDRESS_SIZE: return cursor_take(cursor, sizes.address);
  default: return cursor_take(cursor, size);
  }
}

struct form_value form_take(struct cursor *cursor, unsigned form, struct form_sizes sizes) {
  struct form known = describe(form);
  struct form_value value = {known.class, take_number(cursor, known.size, sizes), {0}};
  if (known.class == VALUE_BLOCK)
    value.block = cursor_take_block(cursor, form == DW_FORM_data16 ? 16 : value.number);
  if (known.class == VALUE_STRING) {
    value.block = *cursor;
    cursor_take_string(cursor);
  }
  return value;
}
