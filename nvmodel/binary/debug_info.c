/* Reads DWARF piece by piece: only the units, functions and inlined calls that samples fall into.
 */
#include "nvmodel/binary/debug_info.h"

#include "nvmodel/binary/by_address.h"
#include "nvmodel/binary/code_ranges.h"
#include "nvmodel/binary/debug_file.h"
#include "nvmodel/binary/entries.h"
#include "nvmodel/binary/line_table.h"
#include "nvmodel/binary/quarantine.h"

#include <dwarf.h>

enum { NO_INSTANCE = -1, MAX_NESTING = 512, MAX_ROWS_BACK = 64 };

/* The code of a function, out of line or inlined into `caller`. */
struct instance {
  Dwarf_Off entry;
  int caller;
  GArray *inlined; /* the ranges of the instances just inside it; NULL until they are read */
};

struct debug_unit {
  Dwarf_Off entry;
  Dwarf_Addr base;
  struct line_table lines;
  GArray *instances; /* NULL until the unit is read */
  GArray *ranges;    /* of the functions that are out of line */
};

struct debug_info {
  const struct elf_file *binary;
  struct elf_file *separate;
  Dwarf_Debug dwarf;
  GBytes *line_section;
  GArray *units;
  GArray *ranges;
};

/* A search for the functions of a unit, or else for the calls that are inlined into `caller`. */
struct walk {
  Dwarf_Debug dwarf;
  struct debug_unit *unit;
  GArray *ranges;
  int caller;
  int depth;
  bool in_function;
};

static void add_instance(struct walk walk, Dwarf_Die entry) {
  GArray *instances = walk.unit->instances;
  if (!code_ranges_add(walk.ranges, walk.dwarf, entry, walk.unit->base, instances->len)) return;
  struct instance instance = {0, walk.caller, NULL};
  dwarf_dieoffset(entry, &instance.entry, NULL);
  g_array_append_val(instances, instance);
}

static void read_children(struct walk walk, Dwarf_Die parent);

/* Types hold most of a unit's entries, but only local ones, such as lambdas, hold code. */
static void seek_functions(struct walk walk, Dwarf_Die entry, Dwarf_Half tag) {
  if (tag == DW_TAG_subprogram) {
    add_instance(walk, entry);
    walk.in_function = true;
  }
  bool is_type = tag == DW_TAG_class_type || tag == DW_TAG_structure_type;
  if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
      tag == DW_TAG_module || (is_type && walk.in_function))
    read_children(walk, entry);
}

static void read_entry(struct walk walk, Dwarf_Die entry) {
  Dwarf_Half tag = 0;
  dwarf_tag(entry, &tag, NULL);
  if (walk.caller == NO_INSTANCE)
    seek_functions(walk, entry, tag);
  else if (tag == DW_TAG_inlined_subroutine)
    add_instance(walk, entry);
  else if (tag == DW_TAG_lexical_block)
    read_children(walk, entry);
}

static void read_children(struct walk walk, Dwarf_Die parent) {
  Dwarf_Die child, next = NULL;
  if (++walk.depth > MAX_NESTING || dwarf_child(parent, &child, NULL) != DW_DLV_OK) return;
  for (bool more = true; more; child = next) {
    read_entry(walk, child);
    more = dwarf_siblingof_b(walk.dwarf, child, true, &next, NULL) == DW_DLV_OK;
    dwarf_dealloc_die(child);
  }
}

static struct instance *instance_of(const struct debug_unit *unit, int index) {
  return &g_array_index(unit->instances, struct instance, index);
}

/* The sorted ranges of what lies just inside an instance, or inside the unit for NO_INSTANCE. */
static GArray *read_inside(Dwarf_Debug dwarf, struct debug_unit *unit, int index) {
  GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct code_range));
  Dwarf_Off offset = index == NO_INSTANCE ? unit->entry : instance_of(unit, index)->entry;
  Dwarf_Die entry;
  if (dwarf_offdie_b(dwarf, offset, true, &entry, NULL) != DW_DLV_OK) return ranges;
  read_children((struct walk){dwarf, unit, ranges, index, 0, false}, entry);
  dwarf_dealloc_die(entry);
  code_ranges_sort(ranges);
  return ranges;
}

static void clear_instance(void *element) {
  g_clear_pointer(&((struct instance *)element)->inlined, g_array_unref);
}

static bool read_unit(const struct debug_info *info, struct debug_unit *unit) {
  Dwarf_Die entry;
  if (dwarf_offdie_b(info->dwarf, unit->entry, true, &entry, NULL) != DW_DLV_OK) return false;
  line_table_read(&unit->lines, info->dwarf, entry, info->line_section);
  dwarf_dealloc_die(entry);
  unit->instances = g_array_new(FALSE, FALSE, sizeof(struct instance));
  g_array_set_clear_func(unit->instances, clear_instance);
  unit->ranges = read_inside(info->dwarf, unit, NO_INSTANCE);
  return true;
}

static void clear_unit(void *element) {
  struct debug_unit *unit = element;
  line_table_clear(&unit->lines);
  g_clear_pointer(&unit->instances, g_array_unref);
  g_clear_pointer(&unit->ranges, g_array_unref);
}

static bool index_next_unit(struct debug_info *info) {
  Dwarf_Die entry;
  struct debug_unit unit = {0};
  if (dwarf_next_cu_header_d(info->dwarf, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                             &(Dwarf_Unsigned){0}, &(Dwarf_Half){0}, NULL) != DW_DLV_OK)
    return false;
  if (dwarf_siblingof_b(info->dwarf, NULL, true, &entry, NULL) != DW_DLV_OK) return true;
  dwarf_dieoffset(entry, &unit.entry, NULL);
  dwarf_lowpc(entry, &unit.base, NULL);
  code_ranges_add(info->ranges, info->dwarf, entry, unit.base, info->units->len);
  g_array_append_val(info->units, unit);
  dwarf_dealloc_die(entry);
  return true;
}

/* Without a handler, libdwarf aborts on an error. With one, the call just fails. */
static void ignore_error(Dwarf_Error error, Dwarf_Ptr argument) {
  (void)error;
  (void)argument;
}

Dwarf_Debug dwarf_of_file(const struct elf_file *file) {
  Dwarf_Debug dwarf;
  dwarf_set_de_alloc_flag(0); /* We free what we take, and its own list of that doubles the time. */
  if (dwarf_init_b(file->fd, DW_DLC_READ, DW_GROUPNUMBER_ANY, ignore_error, NULL, &dwarf, NULL) !=
      DW_DLV_OK)
    return NULL;
  return dwarf;
}

static struct debug_info *index_units(const struct elf_file *binary, struct elf_file *separate) {
  const struct elf_file *file = separate ? separate : binary;
  Dwarf_Debug dwarf = dwarf_of_file(file);
  if (!dwarf) {
    elf_file_close(separate);
    return NULL;
  }
  struct debug_info *info = g_new(struct debug_info, 1);
  info->binary = binary;
  info->separate = separate;
  info->dwarf = dwarf;
  info->line_section = elf_file_section(file, ".debug_line");
  info->units = g_array_new(FALSE, FALSE, sizeof(struct debug_unit));
  info->ranges = g_array_new(FALSE, FALSE, sizeof(struct code_range));
  g_array_set_clear_func(info->units, clear_unit);
  while (index_next_unit(info)) continue;
  code_ranges_sort(info->ranges);
  if (!info->ranges->len) g_clear_pointer(&info, debug_info_close);
  return info;
}

struct debug_info *debug_info_open(const struct elf_file *file) {
  if (quarantine_bars(file->path)) return NULL;
  struct elf_file *separate = elf_file_has_dwarf(file) ? NULL : debug_file_open(file);
  quarantine_enter(file->path);
  struct debug_info *info = index_units(file, separate);
  quarantine_leave();
  return info;
}

bool debug_info_exists(const struct elf_file *file) {
  if (elf_file_has_dwarf(file)) return true;
  struct elf_file *separate = debug_file_open(file);
  bool exists = separate && elf_file_has_dwarf(separate);
  elf_file_close(separate);
  return exists;
}

Dwarf_Debug debug_info_dwarf(const struct debug_info *info) { return info->dwarf; }

void debug_info_touch(const struct debug_info *info) { quarantine_enter(info->binary->path); }

uint64_t debug_info_unit(const struct debug_info *info, unsigned index) {
  return index < info->units->len ? g_array_index(info->units, struct debug_unit, index).entry : 0;
}

const char *debug_info_path(struct debug_info *info, uint64_t unit, uint64_t file) {
  size_t count = count_at_or_below(info->units, unit);
  struct debug_unit *found =
      count ? &g_array_index(info->units, struct debug_unit, count - 1) : NULL;
  return found && (found->instances || read_unit(info, found))
             ? line_table_path(&found->lines, file)
             : NULL;
}

void debug_info_close(struct debug_info *info) {
  if (!info) return;
  g_array_unref(info->units);
  g_array_unref(info->ranges);
  g_bytes_unref(info->line_section);
  debug_info_touch(info);
  dwarf_finish(info->dwarf, NULL);
  quarantine_leave();
  elf_file_close(info->separate);
  g_free(info);
}

/* The innermost. */
static int instance_at(Dwarf_Debug dwarf, struct debug_unit *unit, uint64_t address) {
  int index = NO_INSTANCE;
  GArray *ranges = unit->ranges;
  for (const struct code_range *range; (range = code_ranges_find(ranges, address));) {
    index = (int)range->owner;
    ranges = instance_of(unit, index)->inlined;
    if (!ranges) ranges = read_inside(dwarf, unit, index);
    instance_of(unit, index)->inlined = ranges;
  }
  return index;
}

/* Code with line zero takes the nearest line before it in the same instance. */
static struct debug_frame line_at(Dwarf_Debug dwarf, struct debug_unit *unit, uint64_t address,
                                  int instance) {
  size_t count = count_at_or_below(unit->lines.rows, address);
  for (size_t back = 1; back <= MIN(count, MAX_ROWS_BACK); back++) {
    const struct line_row *row = &g_array_index(unit->lines.rows, struct line_row, count - back);
    if (row->ends_sequence) break;
    if (row->line && (back == 1 || instance_at(dwarf, unit, row->address) == instance))
      return (struct debug_frame){.path = line_table_path(&unit->lines, row->file),
                                  .line = row->line,
                                  .column = row->column};
  }
  return (struct debug_frame){0};
}

static struct debug_frame call_of(Dwarf_Debug dwarf, const struct debug_unit *unit,
                                  const struct instance *instance) {
  Dwarf_Die entry;
  if (instance->caller == NO_INSTANCE ||
      dwarf_offdie_b(dwarf, instance->entry, true, &entry, NULL) != DW_DLV_OK)
    return (struct debug_frame){0};
  struct debug_frame call = {
      .path = line_table_path(&unit->lines, entry_number(entry, DW_AT_call_file)),
      .line = entry_number(entry, DW_AT_call_line),
      .column = entry_number(entry, DW_AT_call_column)};
  dwarf_dealloc_die(entry);
  return call;
}

static GArray *read_frames(struct debug_info *info, uint64_t address) {
  GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct debug_frame));
  const struct code_range *range = code_ranges_find(info->ranges, address);
  if (!range) return frames;
  struct debug_unit *unit = &g_array_index(info->units, struct debug_unit, range->owner);
  if (!unit->instances && !read_unit(info, unit)) return frames;
  int index = instance_at(info->dwarf, unit, address);
  struct debug_frame frame = line_at(info->dwarf, unit, address, index);
  /* The skeleton of a split unit has lines, but no functions. */
  if (index == NO_INSTANCE) g_array_append_val(frames, frame);
  while (index != NO_INSTANCE) {
    const struct instance *instance = instance_of(unit, index);
    struct entry function = entry_at(info->dwarf, instance->entry);
    frame.function = function.name;
    frame.symbol = function.symbol;
    frame.function_line = function.line;
    frame.entry = instance->entry;
    frame.unit = unit->entry;
    frame.unit_base = unit->base;
    g_array_append_val(frames, frame);
    frame = call_of(info->dwarf, unit, instance);
    index = instance->caller;
  }
  return frames;
}

GArray *debug_info_frames(struct debug_info *info, uint64_t address) {
  debug_info_touch(info);
  GArray *frames = read_frames(info, address);
  quarantine_leave();
  return frames;
}
