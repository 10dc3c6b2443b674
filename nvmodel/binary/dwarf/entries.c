/* Reads an entry's attributes in one pass. */
#include "nvmodel/binary/dwarf/entries.h"

enum { MAX_ORIGINS = 8 };

static bool read_number(struct form_value value, uint64_t *number) {
  if (value.class == VALUE_CONSTANT) *number = value.number;
  return value.class == VALUE_CONSTANT;
}

uint64_t entry_number(struct debug_units *dwarf, Dwarf_Off entry, Dwarf_Half name) {
  uint64_t number = 0;
  read_number(debug_unit_value(debug_unit_of(dwarf, entry), entry, name), &number);
  return number;
}

Dwarf_Off entry_reference(struct debug_units *dwarf, Dwarf_Off entry, Dwarf_Half name) {
  struct debug_unit *unit = debug_unit_of(dwarf, entry);
  return unit ? debug_unit_reference(unit, debug_unit_value(unit, entry, name)) : 0;
}

struct reading {
  struct entry *entry;
  const struct debug_unit *unit;
  Dwarf_Off next, definition;
  uint64_t lower, upper;
  bool has_lower, has_upper;
};

static void read_text(const struct reading *reading, struct form_value value, const char **text) {
  if (!*text) *text = debug_unit_string(reading->unit, value);
}

static void read_reference(const struct reading *reading, struct form_value value,
                           Dwarf_Off *offset) {
  if (!*offset) *offset = debug_unit_reference(reading->unit, value);
}

static void read_attribute(struct reading *reading, uint64_t name, struct form_value value) {
  struct entry *entry = reading->entry;
  switch (name) {
  case DW_AT_name: read_text(reading, value, &entry->name); break;
  case DW_AT_linkage_name: read_text(reading, value, &entry->symbol); break;
  case DW_AT_type: read_reference(reading, value, &entry->type); break;
  case DW_AT_abstract_origin:
  case DW_AT_specification: read_reference(reading, value, &reading->next); break;
  case DW_AT_signature: read_reference(reading, value, &reading->definition); break;
  case DW_AT_decl_file:
    if (!entry->unit && read_number(value, &entry->file)) entry->unit = reading->unit->root;
    break;
  case DW_AT_decl_line:
    if (!entry->line) read_number(value, &entry->line);
    break;
  case DW_AT_decl_column:
    if (!entry->column) read_number(value, &entry->column);
    break;
  case DW_AT_byte_size: read_number(value, &entry->size); break;
  case DW_AT_data_member_location: read_number(value, &entry->member_offset); break;
  case DW_AT_count: read_number(value, &entry->count); break;
  case DW_AT_lower_bound: reading->has_lower = read_number(value, &reading->lower); break;
  case DW_AT_upper_bound: reading->has_upper = read_number(value, &reading->upper); break;
  case DW_AT_artificial: entry->is_artificial = true; break;
  case DW_AT_declaration: entry->is_declaration |= entry->origin == entry->offset; break;
  case DW_AT_external: entry->is_external = true; break;
  case DW_AT_data_location: entry->has_descriptor = true; break;
  case DW_AT_main_subprogram: entry->is_main_program = true; break;
  case DW_AT_bit_size: entry->is_bit_field = true; break;
  default: break;
  }
}

static void read_attributes(struct reading *reading, struct die die) {
  struct entry *entry = reading->entry;
  uint64_t name;
  for (struct form_value value; die_take_attribute(&die, &name, &value);)
    read_attribute(reading, name, value);
  if (reading->has_upper) entry->count = reading->upper - reading->lower + 1;
  entry->counts_from_default = reading->has_upper && !reading->has_lower;
}

struct entry entry_at(struct debug_units *dwarf, Dwarf_Off offset) {
  struct entry entry = {.offset = offset};
  for (int i = 0; offset && i < MAX_ORIGINS; i++) {
    struct debug_unit *unit = debug_unit_of(dwarf, offset);
    struct reading reading = {.entry = &entry, .unit = unit};
    struct die die = debug_unit_die(unit, offset);
    if (!die.shape.tag) break;
    if (!entry.tag) entry.tag = die.shape.tag;
    entry.origin = offset;
    read_attributes(&reading, die);
    bool stands_in = reading.definition && offset == entry.offset;
    offset = stands_in ? reading.definition : reading.next;
    if (stands_in) entry = (struct entry){.offset = offset};
  }
  return entry;
}

GArray *entry_children(struct debug_units *dwarf, Dwarf_Off parent) {
  GArray *children = g_array_new(FALSE, FALSE, sizeof(struct child));
  struct die die = debug_unit_die(debug_unit_of(dwarf, parent), parent);
  for (die = die_first_child(die); die.shape.tag; die = die_sibling(die))
    g_array_append_val(children, ((struct child){die.offset, die.shape.tag}));
  return children;
}
