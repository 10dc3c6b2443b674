/* Follows a call's result through the next instructions, and asks at each which variable holds it.
 * A function that returns it is a wrapper, and the search goes on in its caller. */
#include "nvmodel/naming/uninstrumented/name_from_code.h"

#include "nvmodel/binary/dwarf/locations.h"
#include "nvmodel/containers/for_each.h"

#include <string.h>

enum { MAX_INSTRUCTIONS = 400, MAX_BRANCHES = 24 };

struct candidate {
  const struct variable *variable;
  const struct type *type;
  GArray *locations;
  unsigned call;
};

/* One function's frame: the calls from `first` to `last` share it. */
struct search {
  const struct call *calls;
  unsigned first, last;
  struct variables *variables;
  struct machine_code *code;
  GArray *candidates, *frame_base;
  GHashTable *visited;
  struct inferred_name best;
  unsigned best_rank;
  bool is_returned;
};

struct moment {
  struct registers registers;
  uint64_t address;
};

static bool evaluate(const struct search *search, const struct moment *now,
                     const struct location *location, struct value *value) {
  struct operand operand = {location->base, NO_REGISTER, 0, true};
  if (location->base == BASE_FRAME) {
    const struct location *base = (void *)search->frame_base->data;
    if (search->frame_base->len != 1 || base->base == BASE_FRAME) return false;
    operand.base = base->base;
  }
  if (operand.base == BASE_CFA && !machine_code_frame(search->code, now->address, &operand))
    return false;
  operand.offset = (int64_t)((uint64_t)operand.offset + location->offset);
  *value = registers_address(&now->registers, &operand);
  const struct value *stored = registers_cell(&now->registers, *value);
  if (location->is_indirect && stored) *value = *stored;
  return !location->is_indirect || stored;
}

static bool returns_memory(const struct search *search, unsigned call) {
  Dwarf_Off result = entry_at(search->variables->dwarf, search->calls[call].frame.entry).type;
  enum type_kind kind = type_at(search->variables->types, result)->kind;
  return kind != TYPE_SCALAR && kind != TYPE_UNKNOWN;
}

/* The outermost function's name counts, and there a member's or a global's before a local's. A
 * local of what may be an inlined wrapper does not, nor does a parameter that is only a way out. */
static void offer(struct search *search, const struct variable *variable, unsigned call,
                  const struct type *type, uint64_t offset, const char *way) {
  g_autoptr(GString) name = g_string_new(variable->entry.name);
  size_t length = name->len;
  const struct type *holder = type_holder_at(type, offset, g_string_append(name, way ? way : ""));
  bool is_bare = name->len == length;
  if (!holder || (is_bare && way && variable->parameter != NOT_A_PARAMETER)) return;
  if (is_bare && !variable->address && call < search->last && returns_memory(search, call)) return;
  /* A local that is declared after the call has only a copy, as a list of pointers has. */
  if (!way && !variable->address && variable->entry.line > search->calls[call].frame.line) return;
  if (g_str_has_prefix(name->str, "this.")) g_string_erase(name, 0, strlen("this."));
  bool is_declared_here = variable->entry.line == search->calls[call].frame.line;
  unsigned rank = 4 * call + 2 * (variable->address || way) + is_declared_here + 1;
  if (rank <= search->best_rank || strcmp(name->str, "this") == 0) return;
  search->best_rank = rank;
  g_free(search->best.name);
  search->best = (struct inferred_name){g_strdup(name->str), type_target(holder), call, call, 0};
}

static bool offset_from(struct value start, struct value address, uint64_t *offset) {
  *offset = (uint64_t)address.offset - start.offset;
  return address.origin == start.origin || (address.index && address.index == start.origin);
}

/* The result was stored at `address`, and `pointer` is the value of a variable or member. */
static void offer_pointee(struct search *search, const struct variable *variable, unsigned call,
                          const struct type *type, struct value pointer, struct value address) {
  const struct type *target = type_target(type);
  uint64_t offset;
  if ((type->kind != TYPE_POINTER && type->kind != TYPE_REFERENCE) || !target->size ||
      !offset_from(pointer, address, &offset) || pointer.origin == ORIGIN_ZERO)
    return;
  bool is_way_out = variable->parameter != NOT_A_PARAMETER || type->kind == TYPE_REFERENCE;
  if (address.index || (target->kind == TYPE_POINTER && !is_way_out && offset < target->size))
    offer(search, variable, call, target, offset % target->size, "[]");
  else
    offer(search, variable, call, target, offset, "");
}

static void check_location(struct search *search, const struct moment *now,
                           const struct candidate *candidate, const struct location *location) {
  const struct variable *variable = candidate->variable;
  struct value place;
  uint64_t offset;
  if (!evaluate(search, now, location, &place)) return;
  const struct value *value = location->is_value ? &place : registers_cell(&now->registers, place);
  if (location->is_value && value_is_result(place))
    offer(search, variable, candidate->call, candidate->type, location->piece_offset, NULL);
  for (unsigned i = 0; i < now->registers.cell_count; i++) {
    const struct memory_cell *cell = &now->registers.cells[i];
    if (!value_is_result(cell->content)) continue;
    if (!location->is_value && offset_from(place, cell->address, &offset) &&
        (!location->piece_size || offset < location->piece_size))
      offer(search, variable, candidate->call, candidate->type, location->piece_offset + offset,
            NULL);
    if (value && !location->piece_size)
      offer_pointee(search, variable, candidate->call, candidate->type, *value, cell->address);
  }
}

static void check_variables(struct search *search, const struct moment *now) {
  FOR_EACH(struct candidate, candidate, search->candidates) {
    FOR_EACH(struct location, location, candidate->locations) {
      if (now->address >= location->begin && now->address < location->end)
        check_location(search, now, candidate, location);
    }
  }
}

/* The innermost of the user's functions that is no wrapper has the statement. */
static unsigned call_of_global(const struct search *search) {
  unsigned call = search->first;
  while (call < search->last && (!search->calls[call].at.scope || returns_memory(search, call)))
    call++;
  return call;
}

static void check_global(struct search *search, struct value address) {
  if (address.origin != ORIGIN_ZERO) return;
  const struct variable *variable = variables_covering(
      search->variables, search->calls[search->first].frame.unit, address.offset);
  if (variable)
    offer(search, variable, call_of_global(search), variable_type(search->variables, variable),
          address.offset - variable->address, NULL);
}

static bool is_in_function(const struct search *search, uint64_t address) {
  struct debug_info *info = search->variables->info;
  g_autoptr(GArray) frames = debug_info_frames(info, address);
  debug_info_enter(info);
  return frames->len && g_array_index(frames, struct debug_frame, frames->len - 1).entry ==
                            search->calls[search->last].frame.entry;
}

static void walk(struct search *search, struct moment now, int branches) {
  while (g_hash_table_size(search->visited) < MAX_INSTRUCTIONS &&
         g_hash_table_add(search->visited, GSIZE_TO_POINTER(now.address))) {
    struct instruction next = machine_code_at(search->code, now.address);
    const struct value *values = now.registers.values;
    check_variables(search, &now);
    if (next.operation == OPERATION_MOVE && next.to.is_memory && next.from.base != NO_REGISTER &&
        value_is_result(values[next.from.base]))
      check_global(search, registers_address(&now.registers, &next.to));
    search->is_returned |=
        next.operation == OPERATION_RETURN && values[processor.result].origin == ORIGIN_RESULT;
    if (next.operation == OPERATION_RETURN || next.operation == OPERATION_STOP) return;
    registers_step(&now.registers, &next);
    now.address = next.next;
    if (next.operation == OPERATION_BRANCH && branches < MAX_BRANCHES)
      walk(search, now, ++branches);
    if (next.operation == OPERATION_BRANCH || next.operation == OPERATION_JUMP)
      now.address = next.target;
    if (next.operation >= OPERATION_CALL && !is_in_function(search, now.address)) return;
  }
}

static void clear_candidate(void *element) {
  g_array_unref(((struct candidate *)element)->locations);
}

static void add_candidates(struct search *search, unsigned call) {
  const GArray *list = call_variables(&search->calls[call]);
  FOR_EACH(const struct variable, variable, list) {
    struct candidate candidate = {variable, variable_type(search->variables, variable), NULL, call};
    bool is_hidden = variable->entry.is_artificial && strcmp(variable->entry.name, "this") != 0;
    if (candidate.type->kind <= TYPE_SCALAR || is_hidden) continue;
    candidate.locations =
        locations_of(search->variables->dwarf, variable->entry.offset, DW_AT_location);
    g_array_append_val(search->candidates, candidate);
  }
}

static struct search search_frame(const struct call *calls, unsigned first, unsigned last) {
  struct variables *variables = calls[first].module->variables;
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
  g_autoptr(GArray) base =
      locations_of(variables->dwarf, calls[last].frame.entry, DW_AT_frame_base);
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
  struct search search = {calls,      first, last,    variables, module_code(calls[first].module),
                          candidates, base,  visited, {0},       0,
                          false};
  struct moment now = {
      constants_after_call(module_constants(calls[first].module), calls[first].address),
      calls[first].address};
  g_array_set_clear_func(candidates, clear_candidate);
  for (unsigned call = first; call <= last; call++)
    if (calls[call].at.scope) add_candidates(&search, call);
  walk(&search, now, 0);
  /* The way back may be longer than the walk. */
  bool has_lasting_name = search.best_rank && (search.best_rank - 1) & 2;
  bool is_cut_short = g_hash_table_size(visited) >= MAX_INSTRUCTIONS;
  search.is_returned =
      !has_lasting_name && (search.is_returned || is_cut_short) && returns_memory(&search, last);
  if (search.is_returned) g_clear_pointer(&search.best.name, g_free);
  if (is_cut_short) search.is_returned = false;
  if (!search.best.name) search.best.owner = search.best.statement = call_of_global(&search);
  return search;
}

struct inferred_name name_from_code(const struct call *calls, unsigned count) {
  struct inferred_name inferred = {0};
  for (unsigned first = 0, last = 0; first < count; first = ++last) {
    while (calls[last].is_inlined) last++;
    if (!calls[last].frame.entry) break;
    struct search search = search_frame(calls, first, last);
    inferred = search.best;
    if (!search.is_returned) break;
  }
  return inferred;
}
