/* Looks in the binary's `.dwp` package, and then for the `.dwo` or object file that the skeleton
 * names. Only a unit with the skeleton's id is taken, wherever it is found. */
#include "nvmodel/binary/debug_info/split_units.h"

#include "nvmodel/binary/debug_info/source_changes.h"
#include "nvmodel/binary/elf/debug_file.h"
#include "nvmodel/containers/for_each.h"

#include <dwarf.h>

/* The later ones say more. */
enum fault { IS_MISSING, IS_UNREADABLE, IS_STALE, FAULTS };

struct split_units {
  const struct elf_file *binary;
  char *debug_path;
  struct notes *notes;
  GHashTable *files;   /* by path, since several units may share one */
  GPtrArray *packages; /* the paths of those that exist; NULL until they are looked for */
  bool has_noted[FAULTS];
};

struct search {
  struct debug_unit *skeleton;
  enum fault fault;
  const char *faulty_path;
};

struct split_units *split_units_new(const struct elf_file *binary, const char *debug_path,
                                    struct notes *notes) {
  struct split_units *split = g_new(struct split_units, 1);
  *split =
      (struct split_units){.binary = binary,
                           .debug_path = g_strdup(debug_path),
                           .notes = notes,
                           .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return split;
}

void split_units_free(struct split_units *split) {
  g_free(split->debug_path);
  g_hash_table_unref(split->files);
  g_clear_pointer(&split->packages, g_ptr_array_unref);
  g_free(split);
}

static struct dwarf_file *read_file(struct split_units *split, struct debug_units *all,
                                    const char *path) {
  void *known = NULL;
  if (g_hash_table_lookup_extended(split->files, path, NULL, &known)) return known;
  struct elf_file *file = elf_file_open(path, NULL);
  if (file) known = debug_units_add_file(all, debug_sections_read(file, true));
  elf_file_close(file);
  g_hash_table_insert(split->files, g_strdup(path), known);
  return known;
}

/* Clang's id leaves lines out, so it stays the same where a source has only moved up or down. */
static bool was_compiled_again(const struct split_units *split, struct debug_unit *skeleton,
                               struct debug_unit *unit, const char *path) {
  const char *producer =
      debug_unit_string(unit, debug_unit_value(unit, unit->root, DW_AT_producer));
  if (!producer || !strstr(producer, "clang") || !file_is_newer(path, split->binary->path))
    return false;
  g_autoptr(GArray) sources = line_table_files(skeleton);
  FOR_EACH(struct line_file, source, sources) {
    if (source->path && file_is_newer(source->path, split->binary->path) &&
        !file_is_newer(source->path, path) &&
        source_state_of(source, split->binary->path) != SOURCE_AS_COMPILED)
      return true;
  }
  return false;
}

static struct debug_unit *find_among(struct split_units *split, struct search *search,
                                     const GPtrArray *paths) {
  struct debug_units *all = search->skeleton->all;
  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    struct dwarf_file *file = read_file(split, all, path);
    struct debug_unit *unit =
        file ? debug_units_find(all, file, DEBUG_CU_INDEX, search->skeleton->id) : NULL;
    if (unit) unit = debug_unit_of(all, unit->root);
    if (unit && !was_compiled_again(split, search->skeleton, unit, path)) return unit;
    enum fault fault =
        file && g_bytes_get_size(file->sections.of[DEBUG_INFO]) ? IS_STALE : IS_UNREADABLE;
    if (fault <= search->fault) continue;
    search->fault = fault;
    search->faulty_path = path;
  }
  return NULL;
}

static GPtrArray *find_packages(const struct split_units *split) {
  g_autofree char *own = g_strconcat(split->binary->path, ".dwp", NULL);
  g_autofree char *separate = g_strconcat(split->debug_path, ".dwp", NULL);
  GPtrArray *paths = debug_file_candidates(split->binary, split->debug_path, own);
  if (strcmp(own, separate) != 0 && g_file_test(separate, G_FILE_TEST_IS_REGULAR))
    g_ptr_array_add(paths, g_steal_pointer(&separate));
  return paths;
}

static void note_fault(struct split_units *split, const struct search *search) {
  static const char *const causes[] = {
      [IS_MISSING] = "is missing; put it or a .dwp package beside the binary, or set "
                     "PARLANCE_DEBUG_PATH to its folder",
      [IS_UNREADABLE] = "cannot be read; build again",
      [IS_STALE] = "is from another build; build again"};
  if (!split->notes || split->has_noted[search->fault]) return;
  split->has_noted[search->fault] = true;
  notes_add(split->notes, NOTE_NO_LINES,
            "%s lacks names and inlined calls, because its split debug information %s %s.",
            split->binary->path, search->faulty_path, causes[search->fault]);
}

static char *named_path(struct debug_unit *skeleton) {
  Dwarf_Half attribute = skeleton->version >= 5 ? DW_AT_dwo_name : DW_AT_GNU_dwo_name;
  const char *name =
      debug_unit_string(skeleton, debug_unit_value(skeleton, skeleton->root, attribute));
  return name ? path_in_unit(skeleton, NULL, name) : NULL;
}

struct debug_unit *split_units_complete(struct split_units *split, struct debug_unit *unit) {
  g_autofree char *path = unit->id ? named_path(unit) : NULL;
  if (!path) return unit;
  struct search search = {unit, IS_MISSING, path};
  if (!split->packages) split->packages = find_packages(split);
  struct debug_unit *found = find_among(split, &search, split->packages);
  g_autoptr(GPtrArray) paths =
      found ? NULL : debug_file_candidates(split->binary, split->debug_path, path);
  if (!found) found = find_among(split, &search, paths);
  if (!found) {
    note_fault(split, &search);
    return unit;
  }
  found->skeleton = unit;
  return found;
}
