/* Joins DWARF's view of an address, or failing that its symbol, to the static tables. */
#include "nvmodel/modules/place.h"

#include "format/libraries.h"
#include "nvmodel/binary/debug_info/debug_info.h"
#include "nvmodel/binary/elf/symbols.h"
#include "nvmodel/modules/static_scopes.h"
#include "nvmodel/naming/uninstrumented/call.h"

#include <string.h>

struct places {
  struct model *model;
  struct module *module;
  GHashTable *by_address;
  bool has_read_debug_info;
  struct debug_info *debug_info;
  struct symbols *symbols;
  struct plain_binary *binary;
};

static void free_place(void *value) {
  struct place *place = value;
  if (place->doubts) g_array_unref(place->doubts);
  g_free(place);
}

struct places *places_new(struct model *model, struct module *module) {
  struct places *places = g_new0(struct places, 1);
  places->model = model;
  places->module = module;
  places->by_address = g_hash_table_new_full(NULL, NULL, NULL, free_place);
  return places;
}

void places_free(struct places *places) {
  g_hash_table_unref(places->by_address);
  plain_binary_free(places->binary);
  debug_info_close(places->debug_info);
  symbols_free(places->symbols);
  g_free(places);
}

static bool is_system_binary(const char *path) {
  return g_str_has_prefix(path, "/usr/lib") || g_str_has_prefix(path, "/lib") ||
         g_str_has_prefix(path, "/usr/bin/") || g_str_has_prefix(path, "/bin/") ||
         g_str_has_prefix(file_name(path), "libmaprt");
}

const struct symbols *places_symbols(struct places *places) {
  if (!places->symbols && places->module->file)
    places->symbols = symbols_read(places->module->file);
  return places->symbols;
}

const char *places_symbol(struct places *places, uint64_t address) {
  return places_symbols(places) ? symbols_find(places->symbols, address) : NULL;
}

/* For the caller to free; NULL if the address has no symbol. */
static char *name_at(struct places *places, uint64_t address) {
  const char *symbol = places_symbol(places, address);
  return symbol ? symbol_source_name(symbol) : NULL;
}

/* An outlined body has only its host's symbol for a name: `solve_._omp_fn.0`, `MAIN__._omp_fn.1`.
 */
static char *fortran_name(struct places *places, const struct debug_frame *frame,
                          uint64_t address) {
  g_autofree char *host = symbol_source_name(frame->function);
  if (!strstr(frame->function, "._omp_fn")) return g_steal_pointer(&host);
  const char *declared = address ? plain_binary_host(places_binary(places), frame, host) : NULL;
  return declared ? g_strdup(declared) : g_steal_pointer(&host);
}

static char *name_of_frame(struct places *places, const struct debug_frame *frame,
                           uint64_t address) {
  bool is_fortran = language_of_path(frame->path) >= LANGUAGE_FORTRAN;
  if (is_fortran && frame->function) return fortran_name(places, frame, address);
  const char *symbol = frame->symbol ? frame->symbol : frame->function;
  return symbol ? symbol_source_name(symbol) : name_at(places, address);
}

static struct position at_start_of(const struct noun *function) {
  return (struct position){function, function ? function->file : NULL,
                           function ? function->line : 0};
}

/* An outlined body is declared at its pragma or nowhere, so a function's line is the least that is
 * seen. */
static struct position in_plain_function(struct places *places, const struct debug_frame *frame,
                                         const char *name) {
  struct nouns *nouns = places->model->nouns;
  struct source_file *file =
      source_of_plain_code(places->model, places->module, places->debug_info, frame->path);
  struct noun *function =
      nouns_scope(nouns, (struct noun){.kind = NOUN_FUNCTION, .name = name, .file = file}, 0);
  function->is_plain = !g_hash_table_contains(places->module->files, file_name(frame->path));
  unsigned line = frame->function_line ? frame->function_line : frame->line;
  if (line && (!function->line || line < function->line)) function->line = line;
  return (struct position){function, file, frame->line};
}

/* `scopes` are those of the static tables at the frame. */
static struct position position_among(struct places *places, const struct debug_frame *frame,
                                      uint64_t address, const GPtrArray *scopes) {
  struct position nowhere = {0};
  if (frame->function && g_str_has_prefix(frame->function, "__parlance_")) return nowhere;
  const struct noun *scope = scopes->len ? scopes->pdata[0] : NULL;
  if (scope) return (struct position){scope, scope->file, frame->line};
  g_autofree char *name = name_of_frame(places, frame, address);
  const struct noun *function = name ? g_hash_table_lookup(places->module->functions, name) : NULL;
  if (function) return at_start_of(function);
  if (!name || !frame->path || is_system_path(frame->path)) return nowhere;
  return in_plain_function(places, frame, name);
}

struct position places_position(struct places *places, const struct debug_frame *frame,
                                uint64_t address) {
  g_autoptr(GPtrArray) scopes = static_scopes_at(places->module, frame, frame->symbol);
  return position_among(places, frame, address, scopes);
}

static void read_debug_info(struct places *places) {
  const struct module *module = places->module;
  places->has_read_debug_info = true;
  struct notes *notes = is_system_binary(module->path) ? NULL : places->model->notes;
  places->debug_info = debug_info_open(module->file, notes);
  if (places->debug_info) return;
  g_autofree char *fault = NULL;
  if (debug_info_exists(module->file, &fault))
    notes_add(places->model->notes, NOTE_DAMAGED,
              "The debug information of %s cannot be read, so only its symbols give names; build "
              "it again with -g.",
              module->path);
  else if (fault && !is_system_binary(module->path))
    notes_add(places->model->notes, NOTE_NO_LINES,
              "%s has no debug information, because its debug file %s; set PARLANCE_DEBUG_PATH to "
              "the folder of the one that was made with it.",
              module->path, fault);
  else if (!g_hash_table_size(module->units) && !is_system_binary(module->path))
    notes_add(places->model->notes, NOTE_NO_LINES,
              "%s has no debug information, so only its symbols give names; build it with -g, or "
              "set PARLANCE_DEBUG_PATH to the folder of its debug file.",
              module->path);
  else if (g_hash_table_size(module->units))
    notes_add(places->model->notes, NOTE_NO_LINES,
              "%s has no line table, so its time is not known by line or loop; do not strip it, "
              "nor link it with -s.",
              module->path);
}

struct plain_binary *places_binary(struct places *places) {
  if (!places->has_read_debug_info && places->module->file) read_debug_info(places);
  if (!places->binary) places->binary = plain_binary_new(places->module, places->debug_info);
  return places->binary;
}

static void clear_doubt(void *element) { g_ptr_array_unref(((struct doubt *)element)->scopes); }

static void add_positions(struct places *places, uint64_t address, GArray *positions,
                          GArray *doubts) {
  if (!places->has_read_debug_info) read_debug_info(places);
  g_autoptr(GArray) frames = places->debug_info
                                 ? debug_info_frames(places->debug_info, address)
                                 : g_array_new(FALSE, TRUE, sizeof(struct debug_frame));
  /* An empty frame leaves the naming to the symbol table. */
  if (!frames->len) g_array_append_val(frames, (struct debug_frame){0});
  for (unsigned i = frames->len; i-- > 0;) {
    const struct debug_frame *frame = &g_array_index(frames, struct debug_frame, i);
    const char *symbol = frame->symbol;
    if (!symbol && i + 1 == frames->len) symbol = places_symbol(places, address);
    g_autoptr(GPtrArray) scopes = static_scopes_at(places->module, frame, symbol);
    struct position at = position_among(places, frame, address, scopes);
    if (!at.scope) continue;
    if (scopes->len > 1) {
      struct doubt doubt = {positions->len, g_ptr_array_ref(scopes)};
      g_array_append_val(doubts, doubt);
    }
    g_array_append_val(positions, at);
  }
}

static const struct noun *library_function_at(struct places *places, uint64_t address) {
  const char *library = file_name(places->module->path);
  g_autofree char *name = name_at(places, address);
  if (!name) name = g_strdup_printf("(%s)", library);
  return nouns_scope(places->model->nouns,
                     (struct noun){.kind = NOUN_FUNCTION, .name = name, .library = library}, 0);
}

void places_settle(struct places *places, uint64_t address, unsigned position,
                   const struct noun *scope) {
  struct place *place = g_hash_table_lookup(places->by_address, GSIZE_TO_POINTER(address));
  place->positions[position].scope = scope;
}

const struct place *places_find(struct places *places, uint64_t address, bool is_program) {
  struct place *place = g_hash_table_lookup(places->by_address, GSIZE_TO_POINTER(address));
  if (place) return place;
  const struct module *module = places->module;
  g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(struct position));
  g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(struct doubt));
  g_array_set_clear_func(doubts, clear_doubt);
  if (module->file && (is_program || !is_runtime_library(module->path)))
    add_positions(places, address, positions, doubts);
  place = g_malloc0(sizeof *place + positions->len * sizeof(struct position));
  for (; place->count < positions->len; place->count++)
    place->positions[place->count] = g_array_index(positions, struct position, place->count);
  if (doubts->len) place->doubts = g_steal_pointer(&doubts);
  if (!place->count) place->library_function = library_function_at(places, address);
  g_hash_table_insert(places->by_address, GSIZE_TO_POINTER(address), place);
  return place;
}
