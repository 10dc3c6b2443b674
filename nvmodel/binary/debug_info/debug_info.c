/* Reads DWARF piece by piece: only the units, functions and inlined calls that samples fall into.
 */
#include "nvmodel/binary/debug_info/debug_info.h"

#include "nvmodel/binary/debug_info/split_units.h"
#include "nvmodel/binary/debug_info/watchdog.h"
#include "nvmodel/binary/dwarf/code_ranges.h"
#include "nvmodel/binary/dwarf/entries.h"
#include "nvmodel/binary/elf/debug_file.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

enum { NO_INSTANCE = -1, MAX_NESTING = 512, MAX_ROWS_BACK = 64 };

/* The code of a function, out of line or inlined into `caller`. */
struct instance {
  Dwarf_Off entry;
  int caller;
  GArray *inlined; /* the ranges of the instances just inside it; NULL until they are read */
};

struct code_unit {
  struct debug_unit *unit; /* once `is_complete`, the split unit of a skeleton */
  bool is_complete;
  GArray *rows;
  GArray *instances; /* NULL until the unit is read */
  GArray *ranges;    /* of the functions that are out of line */
  bool has_nested;   /* whether those include the ones that are defined in others */
};

struct source {
  const struct line_file *file;
  Dwarf_Off unit; /* the first that listed it */
  bool has_state;
  enum source_state state;
};

struct debug_info {
  const struct elf_file *binary;
  struct debug_units *dwarf;
  struct split_units *split;
  GHashTable *files;        /* the GArrays of struct line_file, by unit */
  GHashTable *sources;      /* struct source, by the paths in those */
  GHashTable *declarations; /* by unit, for the checks of its sources */
  GArray *units;
  GArray *ranges;
};

/* A search for the functions of a unit, or else for the calls that are inlined into `caller`. */
struct walk {
  struct code_unit *unit;
  GArray *ranges;
  int caller;
  int depth;
  bool in_function;
};

static void add_instance(struct walk walk, Dwarf_Off entry) {
  GArray *instances = walk.unit->instances;
  if (code_ranges_add(walk.ranges, walk.unit->unit->all, entry, instances->len))
    g_array_append_val(instances, ((struct instance){entry, walk.caller, NULL}));
}

static void read_children(struct walk walk, Dwarf_Off parent);

/* Types hold most of a unit's entries, but only local ones, such as lambdas, hold code. */
static void seek_functions(struct walk walk, Dwarf_Off entry, Dwarf_Half tag) {
  if (tag == DW_TAG_subprogram) {
    add_instance(walk, entry);
    if (!walk.unit->has_nested) return;
    walk.in_function = true;
  }
  bool is_type = tag == DW_TAG_class_type || tag == DW_TAG_structure_type;
  if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
      tag == DW_TAG_module || (is_type && walk.in_function))
    read_children(walk, entry);
}

static void read_children(struct walk walk, Dwarf_Off parent) {
  if (++walk.depth > MAX_NESTING) return;
  g_autoptr(GArray) children = entry_children(walk.unit->unit->all, parent);
  FOR_EACH(struct child, child, children) {
    if (walk.caller == NO_INSTANCE)
      seek_functions(walk, child->offset, child->tag);
    else if (child->tag == DW_TAG_inlined_subroutine)
      add_instance(walk, child->offset);
    else if (child->tag == DW_TAG_lexical_block)
      read_children(walk, child->offset);
  }
}

static struct instance *instance_of(const struct code_unit *unit, int index) {
  return &g_array_index(unit->instances, struct instance, index);
}

/* The sorted ranges of what lies just inside an instance, or inside the unit for NO_INSTANCE. */
static GArray *read_inside(struct code_unit *unit, int index) {
  GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct code_range));
  read_children((struct walk){unit, ranges, index, 0, false},
                index == NO_INSTANCE ? unit->unit->root : instance_of(unit, index)->entry);
  code_ranges_sort(ranges);
  return ranges;
}

static void clear_instance(void *element) {
  g_clear_pointer(&((struct instance *)element)->inlined, g_array_unref);
}

static struct code_unit *unit_at(struct debug_info *info, unsigned index) {
  struct code_unit *unit = &g_array_index(info->units, struct code_unit, index);
  if (!unit->is_complete) unit->unit = split_units_complete(info->split, unit->unit);
  unit->is_complete = true;
  return unit;
}

static void read_unit(struct code_unit *unit) {
  unit->rows = line_table_rows(unit->unit);
  unit->instances = g_array_new(FALSE, FALSE, sizeof(struct instance));
  g_array_set_clear_func(unit->instances, clear_instance);
  unit->ranges = read_inside(unit, NO_INSTANCE);
}

static void clear_unit(void *element) {
  struct code_unit *unit = element;
  g_clear_pointer(&unit->rows, g_array_unref);
  g_clear_pointer(&unit->instances, g_array_unref);
  g_clear_pointer(&unit->ranges, g_array_unref);
}

static void index_units(struct debug_info *info) {
  FOR_EACH(struct unit_place, place, info->dwarf->own->units) {
    if (place->unit->type) continue;
    debug_info_enter(info);
    code_ranges_add(info->ranges, info->dwarf, place->unit->root, info->units->len);
    g_array_append_val(info->units, (struct code_unit){.unit = place->unit});
  }
  watchdog_leave();
  code_ranges_sort(info->ranges);
}

static struct debug_units *read_dwarf(const struct elf_file *binary, const struct elf_file *file,
                                      struct notes *notes) {
  g_autofree char *fault = NULL;
  struct elf_file *common = debug_file_open_common(binary, file, &fault);
  if (fault && notes)
    notes_add(notes, NOTE_NO_LINES,
              "%s lacks names, because the common debug file %s; set PARLANCE_DEBUG_PATH to the "
              "folder of the one that dwz made for it.",
              binary->path, fault);
  struct debug_units *dwarf = debug_units_new(file, common);
  elf_file_close(common);
  return dwarf;
}

struct debug_info *debug_info_open(const struct elf_file *binary, struct notes *notes) {
  if (watchdog_bars(binary->path)) return NULL;
  struct elf_file *separate = elf_file_has_dwarf(binary) ? NULL : debug_file_open(binary, NULL);
  const struct elf_file *file = separate ? separate : binary;
  struct debug_info *info = g_new(struct debug_info, 1);
  *info = (struct debug_info){binary,
                              read_dwarf(binary, file, notes),
                              split_units_new(binary, file->path, notes),
                              map_of_lists(),
                              g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                              map_of_lists(),
                              g_array_new(FALSE, FALSE, sizeof(struct code_unit)),
                              g_array_new(FALSE, FALSE, sizeof(struct code_range))};
  elf_file_close(separate);
  g_array_set_clear_func(info->units, clear_unit);
  index_units(info);
  if (!info->ranges->len) g_clear_pointer(&info, debug_info_close);
  return info;
}

bool debug_info_exists(const struct elf_file *file, char **fault) {
  if (elf_file_has_dwarf(file)) return true;
  struct elf_file *separate = debug_file_open(file, fault);
  bool exists = separate && elf_file_has_dwarf(separate);
  elf_file_close(separate);
  return exists;
}

struct debug_units *debug_info_dwarf(const struct debug_info *info) { return info->dwarf; }

void debug_info_enter(const struct debug_info *info) { watchdog_enter(info->binary->path); }

uint64_t debug_info_unit(struct debug_info *info, unsigned index) {
  return index < info->units->len ? unit_at(info, index)->unit->root : 0;
}

static const GArray *files_of(struct debug_info *info, struct debug_unit *unit) {
  GArray *files = g_hash_table_lookup(info->files, unit);
  if (files) return files;
  files = line_table_files(unit);
  g_hash_table_insert(info->files, unit, files);
  FOR_EACH(struct line_file, file, files) {
    struct source source = {.file = file, .unit = unit->root};
    if (file->path && !g_hash_table_contains(info->sources, file->path))
      g_hash_table_insert(info->sources, file->path, g_memdup2(&source, sizeof source));
  }
  return files;
}

const char *debug_info_path(struct debug_info *info, uint64_t unit, uint64_t file) {
  struct debug_unit *found = debug_unit_of(info->dwarf, unit);
  const GArray *files = found ? files_of(info, found) : NULL;
  return files && file < files->len ? g_array_index(files, struct line_file, file).path : NULL;
}

static const GArray *declarations_of(struct debug_info *info, Dwarf_Off root) {
  struct debug_unit *unit = debug_unit_of(info->dwarf, root);
  GArray *found = g_hash_table_lookup(info->declarations, unit);
  if (!found) g_hash_table_insert(info->declarations, unit, found = declarations_in(info, root));
  return found;
}

enum source_state debug_info_source_state(struct debug_info *info, const char *path) {
  struct source *source = g_hash_table_lookup(info->sources, path);
  if (source->has_state) return source->state;
  source->has_state = true;
  source->state = source_state_of(source->file, info->binary->path);
  if (source->state == SOURCE_AS_COMPILED && !source->file->md5 &&
      lines_have_moved(info, declarations_of(info, source->unit), path))
    source->state = SOURCE_CHANGED;
  return source->state;
}

void debug_info_close(struct debug_info *info) {
  if (!info) return;
  g_array_unref(info->units);
  g_array_unref(info->ranges);
  g_hash_table_unref(info->declarations);
  g_hash_table_unref(info->sources);
  g_hash_table_unref(info->files);
  split_units_free(info->split);
  debug_units_free(info->dwarf);
  g_free(info);
}

/* The innermost. Few functions are defined in others, and finding those means reading them all. */
static int instance_at(struct code_unit *unit, uint64_t address) {
  int index = NO_INSTANCE;
  if (!unit->has_nested && !code_ranges_find(unit->ranges, address)) {
    unit->has_nested = true;
    g_array_unref(unit->ranges);
    unit->ranges = read_inside(unit, NO_INSTANCE);
  }
  GArray *ranges = unit->ranges;
  for (const struct code_range *range; (range = code_ranges_find(ranges, address));) {
    index = (int)range->owner;
    ranges = instance_of(unit, index)->inlined;
    if (!ranges) ranges = read_inside(unit, index);
    instance_of(unit, index)->inlined = ranges;
  }
  return index;
}

/* Code with line zero takes the nearest line before it in the same instance. */
static struct debug_frame line_at(struct debug_info *info, struct code_unit *unit, uint64_t address,
                                  int instance) {
  size_t count = count_at_or_below(unit->rows, address);
  for (size_t back = 1; back <= MIN(count, MAX_ROWS_BACK); back++) {
    const struct line_row *row = &g_array_index(unit->rows, struct line_row, count - back);
    if (row->ends_sequence) break;
    if (row->line && (back == 1 || instance_at(unit, row->address) == instance))
      return (struct debug_frame){.path = debug_info_path(info, unit->unit->root, row->file),
                                  .line = row->line,
                                  .column = row->column};
  }
  return (struct debug_frame){0};
}

static struct debug_frame call_of(struct debug_info *info, const struct instance *instance) {
  Dwarf_Off entry = instance->entry;
  if (instance->caller == NO_INSTANCE) return (struct debug_frame){0};
  return (struct debug_frame){
      .path = debug_info_path(info, entry, entry_number(info->dwarf, entry, DW_AT_call_file)),
      .line = entry_number(info->dwarf, entry, DW_AT_call_line),
      .column = entry_number(info->dwarf, entry, DW_AT_call_column)};
}

static GArray *read_frames(struct debug_info *info, uint64_t address) {
  GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct debug_frame));
  const struct code_range *range = code_ranges_find(info->ranges, address);
  if (!range) return frames;
  struct code_unit *unit = unit_at(info, range->owner);
  if (!unit->instances) read_unit(unit);
  int index = instance_at(unit, address);
  struct debug_frame frame = line_at(info, unit, address, index);
  /* A skeleton whose split unit is missing has lines, but no functions. */
  if (index == NO_INSTANCE) g_array_append_val(frames, frame);
  while (index != NO_INSTANCE) {
    const struct instance *instance = instance_of(unit, index);
    struct entry function = entry_at(info->dwarf, instance->entry);
    frame.function = function.name;
    frame.symbol = function.symbol;
    frame.function_line = function.line;
    frame.entry = instance->entry;
    frame.unit = unit->unit->root;
    g_array_append_val(frames, frame);
    frame = call_of(info, instance);
    index = instance->caller;
  }
  return frames;
}

GArray *debug_info_frames(struct debug_info *info, uint64_t address) {
  debug_info_enter(info);
  GArray *frames = read_frames(info, address);
  watchdog_leave();
  return frames;
}
