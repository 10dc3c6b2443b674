/* Works out where DWARF says that each variable is, and takes its type apart. */
#include "attach/variables/roots.h"

#include "attach/target/memory.h"
#include "nvmodel/binary/dwarf/locations.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/modules/static_scopes.h"

/* A frame is read at every sample, so only the first elements of its arrays are. */
enum { MOST_ELEMENTS_IN_FRAME = 64, MOST_POINTERS = 1 << 21, SMALLEST_STACK_ARRAY = 512 };

struct reading {
  GArray *pointers;
  const struct stack *stack; /* NULL to read the process as it is now */
  struct origin origin;
};

static uint64_t word_at(const struct reading *reading, uint64_t address) {
  return reading->stack ? stack_word(reading->stack, address) : memory_word(address);
}

static void add_pointer(const struct reading *reading, struct pointer pointer) {
  pointer.origin = reading->origin;
  if (pointer.value >= SYSTEM_PAGE && reading->pointers->len < MOST_POINTERS)
    g_array_append_val(reading->pointers, pointer);
}

static bool is_named(const struct type *type, const char *start) {
  return g_str_has_prefix(type->name, start);
}

/* A Fortran descriptor starts with the address, and a vector with its begin and end. Where the
 * layout differs among libraries, any word may be the one. */
static void read_container(const struct reading *reading, struct holder *holder,
                           const struct type *type, uint64_t address) {
  bool is_vector = is_named(type, "vector<"), starts_with_it = is_vector || type->is_fortran;
  uint64_t size = starts_with_it ? sizeof(uint64_t) : type->size;
  for (uint64_t cell = address; cell < address + size; cell += sizeof cell)
    add_pointer(reading,
                (struct pointer){word_at(reading, cell), cell, holder,
                                 .leads_to_elements = starts_with_it || is_named(type, "unique_") ||
                                                      is_named(type, "valarray<"),
                                 .end = is_vector ? word_at(reading, cell + sizeof cell) : 0});
}

static void read_object(const struct reading *reading, struct holder *holder,
                        const struct type *type, uint64_t address) {
  if (!type_has_pointers(type)) return;
  if (type->kind == TYPE_CONTAINER) {
    read_container(reading, holder, type, address);
  } else if (type->kind == TYPE_ARRAY) {
    const struct type *element = type_element(type);
    uint64_t count = element->size ? type->size / element->size : 0;
    count = MIN(count, reading->stack ? MOST_ELEMENTS_IN_FRAME : MOST_POINTERS);
    for (uint64_t i = 0; i < count; i++)
      read_object(reading, holder_within(holder, NULL, element), element,
                  address + i * element->size);
  } else if (type->kind == TYPE_RECORD) {
    FOR_EACH(const struct type_member, member, type_members(type)) {
      if (type_has_pointers(member->type))
        read_object(reading, holder_within(holder, member->name, member->type), member->type,
                    address + member->offset);
    }
  } else {
    add_pointer(reading, (struct pointer){word_at(reading, address), address, holder,
                                          .leads_to_elements = true});
  }
}

void pointers_in_object(GArray *pointers, struct holder *holder, const struct type *type,
                        uint64_t address, struct origin origin) {
  read_object(&(struct reading){pointers, NULL, origin}, holder, type, address);
}

/* A variable, or a piece of one, at an instruction. */
struct root {
  struct holder *holder;
  struct location location, frame_base;
};

static bool is_worth_reading(struct variables *variables, const struct variable *variable) {
  const struct entry *entry = &variable->entry;
  const struct type *type = variable_type(variables, variable);
  return (type_has_pointers(type) || (type->kind == TYPE_ARRAY && !variable->address)) &&
         (!entry->is_artificial || g_str_equal(entry->name, "this")) &&
         !g_str_has_prefix(entry->name, "__parlance") && g_ascii_isgraph(*entry->name) &&
         *entry->name != '.';
}

static bool covers(const struct location *location, uint64_t address) {
  return address >= location->begin && address < location->end;
}

/* An optimiser keeps the members of a small struct apart. */
static struct holder *holder_of_piece(struct holder *holder, uint64_t offset) {
  while (holder && holder->type->kind == TYPE_RECORD) {
    const struct type_member *member = type_member_at(holder->type, offset);
    if (member) offset -= member->offset;
    holder = member ? holder_within(holder, member->name, member->type) : NULL;
  }
  return holder && !offset && holder->type->kind != TYPE_ARRAY && type_has_pointers(holder->type)
             ? holder
             : NULL;
}

/* What is read once of a function, or of an inlined call. */
struct frame_plan {
  GArray *bases;     /* struct location */
  GArray *variables; /* struct planned_variable, those that are worth reading */
};

struct planned_variable {
  const struct scoped_variable *scoped;
  GArray *locations;
};

static const struct frame_plan *plan_of(struct binary *binary, const struct debug_frame *frame) {
  struct variables *variables = binary->module->variables;
  if (!binary->plans) binary->plans = g_hash_table_new(NULL, NULL);
  struct frame_plan *plan = g_hash_table_lookup(binary->plans, GSIZE_TO_POINTER(frame->entry));
  if (plan) return plan;
  bool is_users = frame->path && !is_library_header(frame->path);
  g_hash_table_insert(binary->plans, GSIZE_TO_POINTER(frame->entry),
                      plan = g_new(struct frame_plan, 1));
  *plan = (struct frame_plan){locations_of(variables->dwarf, frame->entry, DW_AT_frame_base),
                              g_array_new(FALSE, FALSE, sizeof(struct planned_variable))};
  FOR_EACH(const struct scoped_variable, scoped,
           is_users ? variables_of_frame(variables, frame) : NULL) {
    if (scoped->variable.address || !is_worth_reading(variables, &scoped->variable)) continue;
    struct planned_variable planned = {
        scoped, locations_of(variables->dwarf, scoped->variable.entry.offset, DW_AT_location)};
    g_array_append_val(plan->variables, planned);
  }
  return plan;
}

static void add_roots(struct code *code, const struct planned_variable *planned, struct root root,
                      bool is_in_region) {
  struct variables *variables = code->binary->module->variables;
  uint64_t address = code->address - code->binary->entry.bias;
  FOR_EACH(const struct location, location, planned->locations) {
    if (!covers(location, address) || !variable_is_in_scope(planned->scoped, address)) continue;
    root.location = *location;
    root.holder = holder_of_variable(variables, &planned->scoped->variable, code->address);
    root.holder->may_be_copy = is_in_region;
    if (location->piece_size || (location->is_value && root.holder->type->kind == TYPE_RECORD))
      root.holder = holder_of_piece(root.holder, location->piece_offset);
    if (root.holder) g_array_append_val(code->roots, root);
  }
}

static const GArray *roots_at(struct code *code) {
  if (code->roots) return code->roots;
  code->roots = g_array_new(FALSE, FALSE, sizeof(struct root));
  uint64_t address = code->address - code->binary->entry.bias;
  const GArray *frames = code_frames(code);
  struct root root = {.frame_base.base = BASE_FRAME};
  for (unsigned i = frames ? frames->len : 0; i-- > 0;) {
    const struct debug_frame *frame = &g_array_index(frames, struct debug_frame, i);
    if (!frame->entry) continue;
    const struct frame_plan *plan = plan_of(code->binary, frame);
    FOR_EACH(const struct location, base, plan->bases) {
      if (covers(base, address)) root.frame_base = *base;
    }
    FOR_EACH(const struct planned_variable, planned, plan->variables) {
      add_roots(code, planned, root, i + 1 == frames->len && strstr(code_symbol(code), "._omp_fn"));
    }
  }
  return code->roots;
}

/* Zero if it is not known. */
static uint64_t sum_of(const struct stack_frame *frame, struct location location,
                       const struct location *frame_base) {
  uint64_t base = 0;
  if (location.base == BASE_CFA) base = frame->base;
  if (location.base == BASE_FRAME && frame_base) base = sum_of(frame, *frame_base, NULL);
  if (location.base >= 0 && frame->known >> location.base & 1)
    base = frame->registers[location.base];
  return base ? base + (uint64_t)location.offset : 0;
}

static void read_root(const struct reading *reading, const struct stack_frame *frame,
                      const struct root *root) {
  struct holder *holder = root->holder;
  const struct type *type = holder->type;
  uint64_t at = sum_of(frame, root->location, &root->frame_base);
  if (at && root->location.is_indirect) at = word_at(reading, at);
  if (!at) return;
  bool is_in_frame = at + RED_ZONE >= frame->registers[processor.stack_pointer] && at < frame->base;
  if (root->location.is_value || (type->kind == TYPE_ARRAY && !is_in_frame))
    add_pointer(reading, (struct pointer){at, 0, holder, .leads_to_elements = true});
  else if (root->location.piece_size)
    add_pointer(reading,
                (struct pointer){word_at(reading, at), at, holder, .leads_to_elements = true});
  else
    read_object(reading, holder, type, at);
  if (type->kind == TYPE_ARRAY && is_in_frame && type->size >= SMALLEST_STACK_ARRAY &&
      type->size <= frame->base - at)
    add_pointer(reading, (struct pointer){at, 0, holder, .size = type->size});
}

const GArray *roots_of_stack(struct stack *stack) {
  if (stack->holders) return stack->holders;
  struct reading reading = {g_array_new(FALSE, FALSE, sizeof(struct pointer)), stack, {0}};
  for (unsigned depth = stack->frames->len; depth-- > 0;) {
    const struct stack_frame *frame = stack_frame_at(stack, depth);
    if (!frame->code->is_users) continue;
    reading.origin = (struct origin){frame->base, frame->code->function, 0};
    FOR_EACH(const struct root, root, roots_at(frame->code)) {
      reading.origin.order++;
      read_root(&reading, frame, root);
    }
  }
  return stack->holders = reading.pointers;
}

static void add_globals(GPtrArray *globals, struct binary *binary) {
  struct module *module = binary->module;
  if (!binary->is_users || !module_debug_info(module)) return;
  for (uint64_t unit, i = 0; (unit = debug_info_unit(module->debug_info, i)); i++)
    FOR_EACH(const struct variable, variable, variables_of_unit(module->variables, unit)) {
      if (variable->address && is_worth_reading(module->variables, variable))
        g_ptr_array_add(globals, holder_of_variable(module->variables, variable,
                                                    binary->entry.bias + variable->address));
    }
}

GArray *roots_of_globals(void) {
  static GPtrArray *globals;
  static unsigned binaries_read;
  if (!globals) globals = g_ptr_array_new();
  while (binaries_read < binaries->len) add_globals(globals, binaries->pdata[binaries_read++]);
  struct reading reading = {g_array_new(FALSE, FALSE, sizeof(struct pointer)), NULL, {0}};
  for (unsigned i = 0; i < globals->len; i++) {
    struct holder *holder = globals->pdata[i];
    reading.origin.order = i;
    read_object(&reading, holder, holder->type, holder->place);
  }
  return reading.pointers;
}
