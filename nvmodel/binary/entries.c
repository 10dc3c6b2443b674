/* Reads an entry's attributes in one pass, and frees what libdwarf lends. */
#include "nvmodel/binary/entries.h"

enum { MAX_ORIGINS = 8 };

/* gcc puts a number that many entries share in their abbreviation, and libdwarf takes that form for
 * a signed one. */
static bool read_number(Dwarf_Attribute attribute, uint64_t *number) {
  Dwarf_Half form = 0;
  Dwarf_Unsigned plain = 0;
  Dwarf_Signed with_sign = 0;
  dwarf_whatform(attribute, &form, NULL);
  bool is_signed = form == DW_FORM_implicit_const || form == DW_FORM_sdata;
  if (!is_signed && form != DW_FORM_data1 && form != DW_FORM_data2 && form != DW_FORM_data4 &&
      form != DW_FORM_data8 && form != DW_FORM_udata)
    return false;
  int status = is_signed ? dwarf_formsdata(attribute, &with_sign, NULL)
                         : dwarf_formudata(attribute, &plain, NULL);
  *number = is_signed ? (uint64_t)with_sign : plain;
  return status == DW_DLV_OK;
}

uint64_t entry_number(Dwarf_Die entry, Dwarf_Half name) {
  Dwarf_Attribute attribute;
  uint64_t number = 0;
  if (dwarf_attr(entry, name, &attribute, NULL) != DW_DLV_OK) return 0;
  read_number(attribute, &number);
  dwarf_dealloc_attribute(attribute);
  return number;
}

static void read_text(Dwarf_Attribute attribute, const char **text) {
  char *found;
  if (!*text && dwarf_formstring(attribute, &found, NULL) == DW_DLV_OK) *text = found;
}

static void read_reference(Dwarf_Attribute attribute, Dwarf_Off *offset) {
  Dwarf_Half form = 0;
  dwarf_whatform(attribute, &form, NULL);
  if (!*offset && form != DW_FORM_ref_sig8 && form != DW_FORM_GNU_ref_alt)
    dwarf_global_formref(attribute, offset, NULL);
}

struct reading {
  struct entry *entry;
  Dwarf_Die die;
  Dwarf_Off next;
  uint64_t lower, upper;
  bool has_lower, has_upper;
};

static void read_attribute(struct reading *reading, Dwarf_Attribute attribute) {
  struct entry *entry = reading->entry;
  Dwarf_Half name = 0;
  dwarf_whatattr(attribute, &name, NULL);
  switch (name) {
  case DW_AT_name: read_text(attribute, &entry->name); break;
  case DW_AT_linkage_name: read_text(attribute, &entry->symbol); break;
  case DW_AT_type: read_reference(attribute, &entry->type); break;
  case DW_AT_abstract_origin:
  case DW_AT_specification: read_reference(attribute, &reading->next); break;
  case DW_AT_decl_file:
    if (!entry->unit && read_number(attribute, &entry->file))
      dwarf_CU_dieoffset_given_die(reading->die, &entry->unit, NULL);
    break;
  case DW_AT_decl_line:
    if (!entry->line) read_number(attribute, &entry->line);
    break;
  case DW_AT_byte_size: read_number(attribute, &entry->size); break;
  case DW_AT_data_member_location: read_number(attribute, &entry->member_offset); break;
  case DW_AT_count: read_number(attribute, &entry->count); break;
  case DW_AT_lower_bound: reading->has_lower = read_number(attribute, &reading->lower); break;
  case DW_AT_upper_bound: reading->has_upper = read_number(attribute, &reading->upper); break;
  case DW_AT_artificial: entry->is_artificial = true; break;
  case DW_AT_declaration: entry->is_declaration |= entry->origin == entry->offset; break;
  case DW_AT_external: entry->is_external = true; break;
  case DW_AT_data_location: entry->has_descriptor = true; break;
  case DW_AT_main_subprogram: entry->is_main_program = true; break;
  case DW_AT_bit_size: entry->is_bit_field = true; break;
  default: break;
  }
}

/* Returns the entry that this one refers to. */
static Dwarf_Off read_attributes(Dwarf_Debug dwarf, Dwarf_Die die, struct entry *entry) {
  struct reading reading = {.entry = entry, .die = die};
  Dwarf_Attribute *list;
  Dwarf_Signed count;
  if (dwarf_attrlist(die, &list, &count, NULL) != DW_DLV_OK) return 0;
  for (Dwarf_Signed i = 0; i < count; i++) {
    read_attribute(&reading, list[i]);
    dwarf_dealloc_attribute(list[i]);
  }
  dwarf_dealloc(dwarf, (void *)list, DW_DLA_LIST);
  if (reading.has_upper) entry->count = reading.upper - reading.lower + 1;
  entry->counts_from_default = reading.has_upper && !reading.has_lower;
  return reading.next;
}

struct entry entry_at(Dwarf_Debug dwarf, Dwarf_Off offset) {
  struct entry entry = {.offset = offset};
  Dwarf_Die die;
  for (int i = 0; offset && i < MAX_ORIGINS; i++) {
    if (dwarf_offdie_b(dwarf, offset, true, &die, NULL) != DW_DLV_OK) break;
    if (!entry.tag) dwarf_tag(die, &entry.tag, NULL);
    entry.origin = offset;
    offset = read_attributes(dwarf, die, &entry);
    dwarf_dealloc_die(die);
  }
  return entry;
}

GArray *entry_children(Dwarf_Debug dwarf, Dwarf_Off parent) {
  GArray *children = g_array_new(FALSE, FALSE, sizeof(struct child));
  Dwarf_Die die, next = NULL;
  if (!parent || dwarf_offdie_b(dwarf, parent, true, &die, NULL) != DW_DLV_OK) return children;
  bool more = dwarf_child(die, &next, NULL) == DW_DLV_OK;
  dwarf_dealloc_die(die);
  for (Dwarf_Off last = parent; more; dwarf_dealloc_die(die)) {
    struct child child = {0};
    die = next;
    dwarf_dieoffset(die, &child.offset, NULL);
    dwarf_tag(die, &child.tag, NULL);
    more = child.offset > last;
    if (more) g_array_append_val(children, child);
    more = more && dwarf_siblingof_b(dwarf, die, true, &next, NULL) == DW_DLV_OK;
    last = child.offset;
  }
  return children;
}
