/* Shows libdwarf one unit at a time. So it need not search for an entry's unit, which it does in a
 * list, and a unit from another file is like any other. */
#include "nvmodel/binary/dwarf/debug_units.h"

#include "nvmodel/binary/dwarf/abbreviations.h"
#include "nvmodel/binary/dwarf/libdwarf_object.h"
#include "nvmodel/containers/by_address.h"

#include <dwarf.h>

/* After their lengths, in DWARF 5. */
enum { STRINGS_HEADER = 4, LISTS_HEADER = 8 };

static const uint64_t offset_mask = (UINT64_C(1) << UNIT_OFFSET_BITS) - 1;

static void free_unit(void *element) {
  debug_unit_unload(element);
  g_free(element);
}

static void free_file(void *element) {
  struct dwarf_file *file = element;
  debug_sections_clear(&file->sections);
  g_array_unref(file->units);
  g_hash_table_unref(file->by_id);
  g_free(file);
}

static bool has_many_strings(const struct dwarf_file *file) {
  return g_bytes_get_size(file->sections.of[DEBUG_STR_OFFSETS]) / sizeof(uint32_t) > UINT16_MAX;
}

static bool is_in_info(const struct debug_unit *unit) { return unit->version >= 5 || !unit->type; }

/* The sections are copies of our own, so the header can be changed in place. */
static void follow_abbreviations(struct cursor field, GHashTable *moved) {
  uint8_t *bytes = (uint8_t *)field.bytes + field.at;
  size_t size = field.end - field.at;
  void *start;
  if (g_hash_table_lookup_extended(moved, GSIZE_TO_POINTER(cursor_take(&field, size)), NULL,
                                   &start))
    memcpy(bytes, &(uint64_t){GUINT64_TO_LE(GPOINTER_TO_SIZE(start))}, size);
}

static void read_header(struct debug_unit *unit, struct cursor header, enum debug_section section,
                        GHashTable *moved) {
  uint64_t number = (uint64_t)unit->all->units->len << UNIT_OFFSET_BITS;
  unsigned kind = section == DEBUG_TYPES ? DW_UT_type : DW_UT_compile;
  unit->version = cursor_take(&header, 2);
  if (unit->version >= 5) {
    kind = cursor_take(&header, 1);
    unit->sizes.address = cursor_take(&header, 1);
  }
  follow_abbreviations(cursor_take_block(&header, unit->sizes.offset), moved);
  if (unit->version < 5) unit->sizes.address = cursor_take(&header, 1);
  if (kind != DW_UT_compile && kind != DW_UT_partial) unit->id = cursor_take(&header, 8);
  if (kind == DW_UT_type || kind == DW_UT_split_type)
    unit->type = number | (cursor_take(&header, unit->sizes.offset) & offset_mask);
  unit->root = number | (header.at - unit->content.at);
}

static void add_units(struct debug_units *all, struct dwarf_file *file, enum debug_section section,
                      GHashTable *moved) {
  for (struct cursor rest = cursor_at(file->sections.of[section], 0); cursor_has_more(&rest);) {
    struct debug_unit found = {.all = all, .file = file, .content = rest};
    struct cursor header = cursor_take_unit(&rest, &found.sizes.offset);
    if (!cursor_has_more(&header)) continue;
    found.content.end = rest.at;
    struct debug_unit *unit = g_memdup2(&found, sizeof found);
    g_ptr_array_add(all->units, unit);
    read_header(unit, header, section, moved);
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
  g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
  if (has_many_strings(file)) {
    g_autoptr(GBytes) stored = sections.of[DEBUG_ABBREV];
    file->sections.of[DEBUG_ABBREV] = abbreviations_rewrite(stored, moved);
  }
  add_units(all, file, DEBUG_INFO, moved);
  add_units(all, file, DEBUG_TYPES, moved);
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

static struct libdwarf_object *open_unit(struct debug_unit *unit) {
  GBytes *const *of = unit->file->sections.of;
  struct object_section sections[] = {
      {is_in_info(unit) ? ".debug_info" : ".debug_types", unit->content, 0},
      {".debug_abbrev", cursor_at(of[DEBUG_ABBREV], 0), 0},
      {".debug_str", cursor_at(of[DEBUG_STR], 0), 0},
      {".debug_line_str", cursor_at(of[DEBUG_LINE_STR], 0), 0},
      {".debug_str_offsets", cursor_at(of[DEBUG_STR_OFFSETS], 0), 0},
      {".debug_addr", cursor_at(of[DEBUG_ADDR], 0), 0}};
  return libdwarf_object_new(sections, G_N_ELEMENTS(sections));
}

void debug_unit_unload(struct debug_unit *unit) {
  g_clear_pointer(&unit->object, libdwarf_object_free);
}

Dwarf_Die debug_unit_die(struct debug_unit *unit, Dwarf_Off entry) {
  uint64_t offset = entry & offset_mask;
  Dwarf_Die die;
  if (!unit || offset >= unit->content.end - unit->content.at) return NULL;
  if (!unit->object) unit->object = open_unit(unit);
  return unit->object && dwarf_offdie_b(unit->object->dwarf, offset, is_in_info(unit), &die,
                                        NULL) == DW_DLV_OK
             ? die
             : NULL;
}

Dwarf_Off debug_unit_offset(const struct debug_unit *unit, Dwarf_Die die) {
  Dwarf_Off offset = 0;
  dwarf_dieoffset(die, &offset, NULL);
  return (unit->root & ~offset_mask) | offset;
}

Dwarf_Die debug_unit_sibling(const struct debug_unit *unit, Dwarf_Die die) {
  Dwarf_Die next;
  int status = dwarf_siblingof_b(unit->object->dwarf, die, is_in_info(unit), &next, NULL);
  return status == DW_DLV_OK ? next : NULL;
}

struct form_value debug_unit_attribute(const struct debug_unit *unit, Dwarf_Die die,
                                       Dwarf_Attribute attribute) {
  Dwarf_Half form = 0, name = 0;
  Dwarf_Bool has_third_byte = false;
  Dwarf_Signed shared = 0;
  Dwarf_Off offset = 0;
  dwarf_whatform(attribute, &form, NULL);
  /* gcc puts a number that many entries share in their abbreviation. */
  if (form == DW_FORM_implicit_const && dwarf_formsdata(attribute, &shared, NULL) == DW_DLV_OK)
    return (struct form_value){VALUE_CONSTANT, shared, {0}};
  if (form == DW_FORM_strx2 && has_many_strings(unit->file) &&
      dwarf_whatattr(attribute, &name, NULL) == DW_DLV_OK)
    dwarf_hasattr(die, third_byte_attribute(name), &has_third_byte, NULL);
  struct cursor cursor = unit->content;
  dwarf_attr_offset(die, attribute, &offset, NULL);
  cursor_skip(&cursor, offset);
  return form_take(&cursor, has_third_byte ? DW_FORM_strx3 : form, unit->sizes);
}

struct form_value debug_unit_value(struct debug_unit *unit, Dwarf_Off entry, Dwarf_Half name) {
  struct form_value value = {0};
  Dwarf_Attribute attribute;
  Dwarf_Die die = debug_unit_die(unit, entry);
  if (!die) return value;
  if (dwarf_attr(die, name, &attribute, NULL) == DW_DLV_OK) {
    value = debug_unit_attribute(unit, die, attribute);
    dwarf_dealloc_attribute(attribute);
  }
  dwarf_dealloc_die(die);
  return value;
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
