/* Finds the units, and reads their entries in place. libdwarf allocates for each entry and each
 * attribute, which took up to half of a merge, and cannot follow a reference into another file. */
#include "nvmodel/binary/dwarf/debug_units.h"

#include "nvmodel/containers/by_address.h"

#include <dwarf.h>

/* After their lengths, in DWARF 5. */
enum { STRINGS_HEADER = 4, LISTS_HEADER = 8 };

static const uint64_t offset_mask = (UINT64_C(1) << UNIT_OFFSET_BITS) - 1;

static void free_unit(void *element) {
  abbreviations_clear(&((struct debug_unit *)element)->abbreviations);
  g_free(element);
}

static void free_file(void *element) {
  struct dwarf_file *file = element;
  debug_sections_clear(&file->sections);
  g_array_unref(file->units);
  g_hash_table_unref(file->by_id);
  g_free(file);
}

static void read_header(struct debug_unit *unit, struct cursor header, enum debug_section section) {
  uint64_t number = (uint64_t)unit->all->units->len << UNIT_OFFSET_BITS;
  unsigned kind = section == DEBUG_TYPES ? DW_UT_type : DW_UT_compile;
  unit->version = cursor_take(&header, 2);
  if (unit->version >= 5) {
    kind = cursor_take(&header, 1);
    unit->sizes.address = cursor_take(&header, 1);
  }
  unit->abbreviations.unread =
      cursor_at(unit->file->sections.of[DEBUG_ABBREV], cursor_take(&header, unit->sizes.offset));
  if (unit->version < 5) unit->sizes.address = cursor_take(&header, 1);
  if (kind != DW_UT_compile && kind != DW_UT_partial) unit->id = cursor_take(&header, 8);
  if (kind == DW_UT_type || kind == DW_UT_split_type)
    unit->type = number | (cursor_take(&header, unit->sizes.offset) & offset_mask);
  unit->root = number | (header.at - unit->content.at);
}

static void add_units(struct debug_units *all, struct dwarf_file *file,
                      enum debug_section section) {
  for (struct cursor rest = cursor_at(file->sections.of[section], 0); cursor_has_more(&rest);) {
    struct debug_unit found = {.all = all, .file = file, .content = rest};
    struct cursor header = cursor_take_unit(&rest, &found.sizes.offset);
    if (!cursor_has_more(&header)) continue;
    found.content.end = rest.at;
    struct debug_unit *unit = g_memdup2(&found, sizeof found);
    g_ptr_array_add(all->units, unit);
    read_header(unit, header, section);
    if (section == DEBUG_INFO)
      g_array_append_val(file->units, ((struct unit_place){unit->content.at, unit}));
    /* Before DWARF 5, a split unit's id is in its root. */
    if (file->sections.is_split && !unit->id) debug_unit_of(all, unit->root);
    if (unit->type || file->sections.is_split) g_hash_table_insert(file->by_id, &unit->id, unit);
  }
}

struct dwarf_file *debug_units_add_file(struct debug_units *all, struct debug_sections sections) {
  struct dwarf_file *file = g_new(struct dwarf_file, 1);
  *file = (struct dwarf_file){sections, g_array_new(FALSE, FALSE, sizeof(struct unit_place)),
                              g_hash_table_new(g_int64_hash, g_int64_equal), NULL};
  g_ptr_array_add(all->files, file);
  if (g_bytes_get_size(sections.of[DEBUG_CU_INDEX])) return file;
  add_units(all, file, DEBUG_INFO);
  add_units(all, file, DEBUG_TYPES);
  return file;
}

struct debug_units *debug_units_new(const struct elf_file *file, const struct elf_file *common) {
  struct debug_units *all = g_new0(struct debug_units, 1);
  all->files = g_ptr_array_new_with_free_func(free_file);
  all->units = g_ptr_array_new_with_free_func(free_unit);
  all->own = debug_units_add_file(all, debug_sections_read(file, false));
  if (common) all->common = debug_units_add_file(all, debug_sections_read(common, false));
  return all;
}

void debug_units_free(struct debug_units *all) {
  g_ptr_array_unref(all->units);
  g_ptr_array_unref(all->files);
  g_free(all);
}

struct debug_unit *debug_units_find(struct debug_units *all, struct dwarf_file *file,
                                    enum debug_section index, uint64_t id) {
  if (file->package) file = file->package;
  struct debug_unit *unit = g_hash_table_lookup(file->by_id, &id);
  struct debug_sections sections;
  if (unit || !debug_sections_unpack(&file->sections, index, id, &sections)) return unit;
  struct dwarf_file *share = debug_units_add_file(all, sections);
  share->package = file;
  unit = g_hash_table_lookup(share->by_id, &id);
  if (unit) g_hash_table_insert(file->by_id, &unit->id, unit);
  return unit;
}

/* `values` is at the entry's code. */
static struct die die_at(struct debug_unit *unit, struct cursor values) {
  Dwarf_Off offset = (unit->root & ~offset_mask) | (values.at - unit->content.at);
  uint64_t code = cursor_take_leb128(&values, false);
  struct die die = {unit, offset, .values = values};
  if (code) die.shape = abbreviations_find(&unit->abbreviations, code);
  if (code && !die.shape.tag) die.values.at = die.values.end;
  return die;
}

static struct cursor cursor_in(const struct debug_unit *unit, uint64_t offset) {
  struct cursor cursor = unit->content;
  cursor_skip(&cursor, offset);
  return cursor;
}

struct die debug_unit_die(struct debug_unit *unit, Dwarf_Off entry) {
  return unit ? die_at(unit, cursor_in(unit, entry & offset_mask)) : (struct die){0};
}

bool die_take_attribute(struct die *die, uint64_t *name, struct form_value *value) {
  struct attribute_form attribute;
  if (!attribute_form_take(&die->shape.attributes, &attribute)) return false;
  uint64_t form = attribute.form;
  if (form == DW_FORM_indirect) form = cursor_take_leb128(&die->values, false);
  struct form_sizes sizes = die->unit->sizes;
  if (form == DW_FORM_ref_addr && die->unit->version == 2) sizes.offset = sizes.address;
  *name = attribute.name;
  *value = form == DW_FORM_implicit_const
               ? (struct form_value){VALUE_CONSTANT, attribute.constant, {0}}
               : form_take(&die->values, form, sizes);
  /* Nothing can be found behind a value of unknown size. */
  if (!value->class) die->values.at = die->values.end;
  return value->class;
}

/* Returns where the entry says that its sibling is, if that is further on, or else zero. */
static uint64_t pass_attributes(struct die *die) {
  uint64_t sibling = 0, name;
  for (struct form_value value; die_take_attribute(die, &name, &value);)
    if (name == DW_AT_sibling && value.class == VALUE_UNIT_REFERENCE) sibling = value.number;
  return sibling >= die->values.at - die->unit->content.at ? sibling : 0;
}

struct die die_first_child(struct die die) {
  if (!die.shape.has_children) return (struct die){0};
  pass_attributes(&die);
  return die_at(die.unit, die.values);
}

struct die die_sibling(struct die die) {
  uint64_t depth = 0;
  do {
    uint64_t sibling = pass_attributes(&die);
    if (sibling)
      die.values = cursor_in(die.unit, sibling);
    else if (!die.shape.tag)
      depth--;
    else if (die.shape.has_children)
      depth++;
    die = die_at(die.unit, die.values);
  } while (depth && cursor_has_more(&die.values));
  return depth ? (struct die){0} : die;
}

struct form_value debug_unit_value(struct debug_unit *unit, Dwarf_Off entry, Dwarf_Half wanted) {
  struct die die = debug_unit_die(unit, entry);
  uint64_t name;
  for (struct form_value value; die_take_attribute(&die, &name, &value);)
    if (name == wanted) return value;
  return (struct form_value){0};
}

static uint64_t root_number(struct debug_unit *unit, Dwarf_Half name, uint64_t otherwise) {
  struct form_value value = debug_unit_value(unit, unit->root, name);
  return value.class ? value.number : otherwise;
}

/* A split unit has its tables to itself, so it does not say where they start. */
static void read_root(struct debug_unit *unit) {
  bool is_gnu = unit->version < 5;
  uint64_t length_size = unit->sizes.offset == 8 ? 12 : 4;
  uint64_t lists = is_gnu ? 0 : length_size + LISTS_HEADER;
  unit->has_read_root = true;
  if (!unit->id) unit->id = root_number(unit, DW_AT_GNU_dwo_id, 0);
  unit->language = root_number(unit, DW_AT_language, unit->language);
  unit->addresses = root_number(unit, is_gnu ? DW_AT_GNU_addr_base : DW_AT_addr_base, 0);
  unit->strings =
      root_number(unit, DW_AT_str_offsets_base, is_gnu ? 0 : length_size + STRINGS_HEADER);
  unit->range_lists =
      root_number(unit, is_gnu ? DW_AT_GNU_ranges_base : DW_AT_rnglists_base, lists);
  unit->location_lists = root_number(unit, DW_AT_loclists_base, lists);
  unit->base_address = debug_unit_address(unit, debug_unit_value(unit, unit->root, DW_AT_low_pc));
}

struct debug_unit *debug_unit_of(struct debug_units *all, Dwarf_Off entry) {
  uint64_t index = (entry >> UNIT_OFFSET_BITS) - 1;
  struct debug_unit *unit = index < all->units->len ? all->units->pdata[index] : NULL;
  if (unit && !unit->has_read_root) read_root(unit);
  return unit;
}

static uint64_t look_up(GBytes *table, uint64_t start, uint64_t index, unsigned size) {
  struct cursor cursor = cursor_at(table, start + index * size);
  return cursor_has_more(&cursor) ? cursor_take(&cursor, size) : UINT64_MAX;
}

const char *debug_unit_string(const struct debug_unit *unit, struct form_value value) {
  GBytes *const *of = unit->file->sections.of;
  const struct dwarf_file *common = unit->all->common;
  struct cursor text = {0};
  if (value.class == VALUE_STRING) text = value.block;
  if (value.class == VALUE_STRING_OFFSET) text = cursor_at(of[DEBUG_STR], value.number);
  if (value.class == VALUE_LINE_STRING_OFFSET) text = cursor_at(of[DEBUG_LINE_STR], value.number);
  if (value.class == VALUE_COMMON_STRING_OFFSET && common)
    text = cursor_at(common->sections.of[DEBUG_STR], value.number);
  if (value.class == VALUE_STRING_INDEX)
    text = cursor_at(of[DEBUG_STR], look_up(of[DEBUG_STR_OFFSETS], unit->strings, value.number,
                                            unit->sizes.offset));
  return cursor_take_string(&text);
}

/* Linkers mark what they discarded with zero, or with all ones. */
uint64_t debug_unit_address(const struct debug_unit *unit, struct form_value value) {
  uint64_t address = value.class == VALUE_ADDRESS ? value.number : 0;
  if (unit->skeleton) unit = unit->skeleton;
  if (value.class == VALUE_ADDRESS_INDEX)
    address = look_up(unit->file->sections.of[DEBUG_ADDR], unit->addresses, value.number,
                      unit->sizes.address);
  return address == UINT64_MAX ? 0 : address;
}

static Dwarf_Off entry_in(const struct debug_unit *unit, uint64_t offset) {
  return offset < unit->content.end - unit->content.at ? (unit->root & ~offset_mask) | offset : 0;
}

/* The partial units that dwz makes have no language but that of the units that use them. */
static Dwarf_Off entry_in_file(const struct debug_unit *user, const struct dwarf_file *file,
                               uint64_t offset) {
  size_t count = file ? count_at_or_below(file->units, offset) : 0;
  if (!count) return 0;
  const struct unit_place *place = &g_array_index(file->units, struct unit_place, count - 1);
  if (!place->unit->language) place->unit->language = user->language;
  return entry_in(place->unit, offset - place->start);
}

Dwarf_Off debug_unit_reference(const struct debug_unit *unit, struct form_value value) {
  if (value.class == VALUE_UNIT_REFERENCE) return entry_in(unit, value.number);
  if (value.class == VALUE_FILE_REFERENCE) return entry_in_file(unit, unit->file, value.number);
  if (value.class == VALUE_COMMON_REFERENCE)
    return entry_in_file(unit, unit->all->common, value.number);
  if (value.class != VALUE_SIGNATURE) return 0;
  const struct debug_unit *found =
      debug_units_find(unit->all, unit->file, DEBUG_TU_INDEX, value.number);
  return found ? found->type : 0;
}
