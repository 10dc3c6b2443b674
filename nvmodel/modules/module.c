/* Knows a binary by its path and build id, and notices one that has changed since it ran. */
#include "nvmodel/modules/module.h"

#include "format/copies.h"
#include "format/settings.h"

#include <string.h>
#include <sys/stat.h>

static void free_module(void *value) {
  struct module *module = value;
  GHashTable *tables[] = {module->member_arrays,   module->tokens,    module->places,
                          module->dynamic_symbols, module->functions, module->calls,
                          module->files,           module->units};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_clear_pointer(&tables[i], g_hash_table_unref);
  constants_free(module->constants);
  machine_code_free(module->code);
  variables_free(module->variables);
  debug_info_close(module->debug_info);
  symbols_free(module->symbols);
  g_bytes_unref(module->tables);
  elf_file_close(module->file);
  g_free(module->path);
  g_free(module);
}

GHashTable *modules_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_module);
}

void module_note_changed(const struct module *module) {
  notes_add(module->model->notes, NOTE_BINARY_CHANGED,
            "%s %s, so some of its costs have no names; keep it as it was built until the profile "
            "is written.",
            module->path,
            module->is_gone ? "is gone or unreadable"
            : module->file  ? "lacks the tables of the code that ran"
                            : "has changed since it was started");
}

/* Where there is no build id to compare, the runtime may have left a stamp. */
static bool has_other_stamp(const char *path, const struct segment_module *entry) {
  struct segment_stamp stamp;
  struct stat status;
  memcpy(&stamp, entry->build_id, sizeof stamp);
  return !entry->build_id_size && stamp.size && stat(path, &status) == 0 &&
         (status.st_size != stamp.size || status.st_mtim.tv_sec != stamp.seconds ||
          status.st_mtim.tv_nsec != stamp.nanoseconds);
}

static bool is_as_it_ran(const struct elf_file *file, const struct segment_module *entry) {
  g_autofree char *present = elf_file_build_id(file);
  g_autofree char *expected = build_id_text(entry->build_id, entry->build_id_size);
  return g_str_has_prefix(present, expected) && !has_other_stamp(file->path, entry);
}

/* The original is better than its copy among the segments, since its separate debug information
 * lies beside it. */
static struct elf_file *open_as_it_ran(const char *folder, const struct segment_module *entry) {
  char name[COPY_NAME_SIZE];
  copy_name(entry, name);
  g_autofree char *copy = g_build_filename(folder, name, NULL);
  g_autofree char *remote_copy = g_build_filename(folder, SEGMENT_FALLBACK_LINK, name, NULL);
  const char *paths[] = {entry->path, copy, remote_copy};
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
    struct elf_file *file = elf_file_open(paths[i], NULL);
    if (file && is_as_it_ran(file, entry)) return file;
    elf_file_close(file);
  }
  return NULL;
}

/* A binary that was linked again still has the tables of the units that did not change. */
static void bind_changed(struct module *module, const GArray *units) {
  struct elf_file *file = elf_file_open(module->path, NULL);
  module->is_gone = !file;
  if (!file) return;
  units_bind(module, file, units);
  module_note_changed(module);
  elf_file_close(file);
}

struct module *modules_load(struct model *model, GHashTable *modules,
                            const struct segment_module *entry, const GArray *units) {
  g_autofree char *identity = build_id_text(entry->build_id, sizeof entry->build_id);
  g_autofree char *key = g_strconcat(identity, " ", entry->path, NULL);
  struct module *module = g_hash_table_lookup(modules, key);
  if (module) return module;
  module = g_new(struct module, 1);
  *module = (struct module){
      .model = model,
      .path = g_strdup(entry->path),
      .file = open_as_it_ran(model->segment_folder, entry),
      .units = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, unit_free),
      .files =
          g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
      .functions = g_hash_table_new(g_str_hash, g_str_equal),
      .calls = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
  if (module->file)
    units_bind(module, module->file, NULL);
  else
    bind_changed(module, units);
  g_hash_table_insert(modules, g_steal_pointer(&key), module);
  return module;
}

const struct symbols *module_symbols(struct module *module) {
  if (!module->symbols && module->file) module->symbols = symbols_read(module->file);
  return module->symbols;
}

const char *module_symbol_at(struct module *module, uint64_t address) {
  return module_symbols(module) ? symbols_find(module->symbols, address) : NULL;
}

char *module_name_at(struct module *module, uint64_t address) {
  const char *symbol = module_symbol_at(module, address);
  return symbol ? symbol_source_name(symbol) : NULL;
}

bool module_has_symbol(struct module *module, const char *name, enum symbol_trait trait) {
  if (!module->dynamic_symbols) module->dynamic_symbols = symbols_dynamic(module->file);
  return GPOINTER_TO_UINT(g_hash_table_lookup(module->dynamic_symbols, name)) & trait;
}

static bool is_system_binary(const char *path) {
  return g_str_has_prefix(path, "/usr/lib") || g_str_has_prefix(path, "/lib") ||
         g_str_has_prefix(path, "/usr/bin/") || g_str_has_prefix(path, "/bin/") ||
         g_str_has_prefix(file_name(path), "libmaprt");
}

static void note_no_debug_info(const struct module *module) {
  struct notes *notes = module->model->notes;
  g_autofree char *fault = NULL;
  if (debug_info_exists(module->file, &fault))
    notes_add(notes, NOTE_DAMAGED,
              "The debug information of %s cannot be read, so only its symbols give names; build "
              "it again with -g.",
              module->path);
  else if (fault && !is_system_binary(module->path))
    notes_add(notes, NOTE_NO_LINES,
              "%s has no debug information, because its debug file %s; set PARLANCE_DEBUG_PATH to "
              "the folder of the one that was made with it.",
              module->path, fault);
  else if (module_has_probes(module))
    notes_add(notes, NOTE_NO_LINES,
              "%s has no line table, so its time is not known by line or loop; do not strip it, "
              "nor link it with -s.",
              module->path);
  else if (!is_system_binary(module->path))
    notes_add(notes, NOTE_NO_LINES,
              "%s has no debug information, so only its symbols give names; build it with -g, or "
              "set PARLANCE_DEBUG_PATH to the folder of its debug file.",
              module->path);
}

struct debug_info *module_debug_info(struct module *module) {
  if (module->has_read_debug_info || !module->file) return module->debug_info;
  module->has_read_debug_info = true;
  module->debug_info =
      debug_info_open(module->file, is_system_binary(module->path) ? NULL : module->model->notes);
  if (module->debug_info)
    module->variables = variables_new(module->debug_info);
  else
    note_no_debug_info(module);
  return module->debug_info;
}

struct machine_code *module_code(struct module *module) {
  if (!module->code) module->code = machine_code_new(module->file);
  return module->code;
}

struct constants *module_constants(struct module *module) {
  if (!module->constants) module->constants = constants_new(module_code(module));
  return module->constants;
}
