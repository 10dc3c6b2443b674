/* Follows memory outwards from statement to statement: as a result, through an argument, or inside
 * an object. DWARF says what the words in a statement are. */
#include "nvmodel/naming/uninstrumented/name_from_source.h"

#include "nvmodel/naming/uninstrumented/call_order.h"
#include "nvmodel/naming/uninstrumented/mpi_calls.h"
#include "nvmodel/source/statements.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MOVES = 4 };

#define REALLOCATORS "realloc reallocarray mremap"
#define ALLOCATORS REALLOCATORS " malloc calloc aligned_alloc memalign valloc mmap new strdup"
#define GROWERS                                                                                    \
  "resize reserve assign push_back emplace_back push_front emplace_front insert emplace append "   \
  "try_emplace shrink_to_fit push"

enum channel { FROM_ALLOCATOR, FROM_LIBRARY, AS_RESULT, IN_ARGUMENT, IN_OBJECT, KEPT };

struct flow {
  const struct call *calls;
  unsigned index;
  const struct tokens *tokens;
  enum channel channel;
  int argument;
  bool is_reallocation;
  GString *suffix; /* leads from what the channel carries to the pointer */
  struct inferred_name inferred;
  bool is_provisional; /* the name is only a wrapper's own */
};

/* What the first word of a destination means. */
struct root {
  const char *name;
  const struct type *type; /* NULL if it is not known */
  int parameter;
  bool is_local, is_this, is_member;
};

static const struct call *current(const struct flow *flow) { return &flow->calls[flow->index]; }

static struct root resolve(const struct flow *flow, int token) {
  const struct call *call = current(flow);
  struct variables *variables = call->module->variables;
  struct root root = {.name = token_at(flow->tokens, token)->text, .parameter = NOT_A_PARAMETER};
  const struct variable *variable = variables_find(call_variables(call), root.name);
  const struct variable *self = variables_find(call_variables(call), "this");
  const struct type_member *member =
      self ? type_member_named(type_target(variable_type(variables, self)), root.name) : NULL;
  root.is_this = !flow->tokens->is_fortran && strcmp(root.name, "this") == 0;
  root.is_member = member && !variable;
  root.is_local = variable && !variable->address && !root.is_this;
  if (root.is_member) root.type = member->type;
  if (!variable && !member) variable = variables_global(variables, &call->frame, root.name);
  if (variable) root.type = variable_type(variables, variable);
  if (variable) root.parameter = variable->parameter;
  return root;
}

static struct destination destination_in_fortran(const struct flow *flow, int near) {
  const struct tokens *tokens = flow->tokens;
  /* gfortran points at the end of a statement, which may be the `;` before the next. */
  if (token_is(tokens, near, ";") &&
      token_at(tokens, near - 1)->line == token_at(tokens, near)->line)
    near--;
  int callee = statement_find_call(tokens, near, "allocate");
  if (callee == NO_TOKEN) return (struct destination){0};
  int count = statement_count_arguments(tokens, callee);
  int position = count > 1 ? call_order(current(flow), count) : 0;
  struct destination found = destination_of_argument(tokens, callee, position);
  if (g_str_has_suffix(found.path, "[]")) found.path[strlen(found.path) - 2] = 0;
  return found;
}

static struct destination destination_from_library(const struct flow *flow, int near) {
  const struct tokens *tokens = flow->tokens;
  int callee = statement_callee(tokens, near);
  bool is_method = token_is(tokens, callee - 1, ". ->");
  if (is_method && !token_is(tokens, callee, GROWERS)) return (struct destination){0};
  return destination_of_object(tokens, near);
}

static struct destination destination_from_allocator(struct flow *flow, int near) {
  const struct tokens *tokens = flow->tokens;
  struct destination given = destination_of_mpi_call(current(flow), near);
  if (given.kind) {
    flow->channel = IN_ARGUMENT;
    return given;
  }
  if (tokens->is_fortran) return destination_in_fortran(flow, near);
  int callee = statement_find_call(tokens, near, "posix_memalign " ALLOCATORS);
  flow->is_reallocation = token_is(tokens, callee, REALLOCATORS);
  if (token_is(tokens, callee, "posix_memalign")) {
    flow->channel = IN_ARGUMENT;
    return destination_of_argument(tokens, callee, 0);
  }
  if (callee != NO_TOKEN) return destination_of_result(tokens, callee);
  /* A macro, a wrapper that ended in a jump, or a method that is compiled into a library. */
  struct destination found = destination_from_library(flow, near);
  found.is_guess = true;
  return found;
}

/* The callee must be the one that the flow comes from: one that ended in a jump left no frame. */
static int find_callee(const struct flow *flow, int near) {
  const char *function = flow->calls[flow->index - 1].frame.function;
  g_autofree char *name = function ? g_strndup(function, strcspn(function, "<.")) : NULL;
  if (!name) return NO_TOKEN;
  int callee = statement_find_call(flow->tokens, near, name);
  return callee == NO_TOKEN && flow->tokens->is_fortran
             ? statement_only_call(flow->tokens, current(flow)->frame.function_line, name)
             : callee;
}

static struct destination destination_from_method(const struct flow *flow, int near) {
  const struct tokens *tokens = flow->tokens;
  int callee = find_callee(flow, near);
  struct destination found = destination_of_object(tokens, near);
  bool is_on_this = !found.kind && callee != NO_TOKEN && !token_is(tokens, callee - 1, ". -> new");
  return is_on_this ? (struct destination){.kind = GOES_TO_VARIABLE, .root = NO_TOKEN} : found;
}

static struct destination find_destination(struct flow *flow) {
  const struct debug_frame *frame = &current(flow)->frame;
  const struct tokens *tokens = flow->tokens = call_tokens(current(flow));
  int near = tokens ? tokens_find(tokens, frame->line, frame->column) : NO_TOKEN;
  if (near == NO_TOKEN) return (struct destination){0};
  if (flow->channel == FROM_ALLOCATOR) return destination_from_allocator(flow, near);
  if (flow->channel == FROM_LIBRARY) return destination_from_library(flow, near);
  if (flow->channel == IN_OBJECT) return destination_from_method(flow, near);
  int callee = find_callee(flow, near);
  if (flow->channel == AS_RESULT) return destination_of_result(tokens, callee < 0 ? near : callee);
  return callee == NO_TOKEN ? (struct destination){0}
                            : destination_of_argument(tokens, callee, flow->argument);
}

/* Puts names for the numbers of positional initialisers. False if the type does not tell. */
static bool name_positions(const struct type *type, GString *path) {
  for (const char *mark; (mark = strstr(path->str, ".#"));) {
    char *end;
    size_t position = strtoul(mark + 2, &end, 10);
    gssize start = mark - path->str;
    g_autofree char *before = g_strndup(path->str, start);
    const struct type *owner = type ? type_along(type, before) : NULL;
    if (!owner || (owner->kind != TYPE_ARRAY && position >= type_members(owner)->len)) return false;
    g_string_erase(path, start, end - mark);
    if (owner->kind != TYPE_ARRAY)
      g_string_insert(path, start,
                      g_array_index(type_members(owner), struct type_member, position).name);
    g_string_insert(path, start, owner->kind == TYPE_ARRAY ? "[]" : ".");
  }
  return true;
}

static void take_element(struct flow *flow, const struct root *root, unsigned dereferences) {
  if (!root->type) return;
  const struct type *type = type_referred(root->type);
  for (unsigned i = 0; i < dereferences && type->kind == TYPE_POINTER; i++)
    type = type_target(type);
  const struct type *element = type_target(type_along(type, flow->suffix->str));
  if (type_element(element)->size) flow->inferred.element = element;
}

/* `is_made` if this statement makes the owner. One that is merely given it, such as a time step,
 * says nothing of the member. */
static void take_name(struct flow *flow, const struct root *root, bool is_made, unsigned line) {
  const char *suffix = flow->suffix->str;
  struct inferred_name *inferred = &flow->inferred;
  if (root->is_this && *suffix != '.') return;
  if (!inferred->name || flow->is_provisional || is_made) {
    if (inferred->statement != flow->index || !inferred->name) inferred->line = line;
    inferred->statement = flow->index;
  }
  inferred->owner = flow->index;
  g_free(inferred->name);
  inferred->name = root->is_this ? g_strdup(suffix + 1) : g_strconcat(root->name, suffix, NULL);
  flow->is_provisional = false;
}

static bool leaves_by_parameter(const struct flow *flow, const struct root *root,
                                const struct destination *found) {
  if (root->parameter == NOT_A_PARAMETER) return false;
  if (flow->tokens->is_fortran || root->type->kind == TYPE_REFERENCE) return true;
  return root->type->kind == TYPE_POINTER && (flow->suffix->len || found->dereferences);
}

static void leave_by(struct flow *flow, enum channel channel) {
  flow->channel = channel;
  flow->is_provisional = !flow->suffix->len;
}

static bool is_returned_in_fortran(const struct flow *flow, const struct root *root) {
  const struct tokens *tokens = flow->tokens;
  int header = tokens_find(tokens, current(flow)->frame.function_line, 0);
  int result = statement_find_call(tokens, header + 1, "result");
  if (result != NO_TOKEN) return token_is(tokens, result + 2, root->name);
  return g_strcmp0(current(flow)->frame.function, root->name) == 0;
}

static bool take_destination(struct flow *flow, struct destination found, int moves);

static struct destination next_place(const struct flow *flow, int token, bool to_variables) {
  return destination_of_local(flow->tokens, token, current(flow)->frame.function_line,
                              to_variables);
}

/* A local aggregate, such as a thread's arguments, only borrows a pointer, unless it is returned.
 */
static bool only_borrows(const struct flow *flow, int token) {
  struct root target = resolve(flow, token);
  return target.is_local && target.parameter == NOT_A_PARAMETER &&
         target.type->kind >= TYPE_ARRAY && next_place(flow, token, false).kind != GOES_TO_CALLER;
}

/* Swapping renames nothing, so another local takes over only from an evident temporary. Assigning
 * a container copies it. */
static void follow_local(struct flow *flow, const struct root *root, int token, int moves) {
  bool is_temporary =
      flow->is_reallocation || (root->type->kind == TYPE_POINTER && !type_target(root->type)->size);
  struct destination next = next_place(flow, token, true);
  flow->is_reallocation = false;
  if (next.kind == GOES_TO_VARIABLE && !is_temporary && resolve(flow, next.root).is_local)
    next = next_place(flow, token, false);
  if (next.kind == GOES_TO_VARIABLE &&
      (root->type->kind == TYPE_CONTAINER || only_borrows(flow, next.root)))
    return;
  take_destination(flow, next, moves + 1);
}

/* A library may allocate for itself in a call whose result is only a number. */
static bool can_keep_memory(const struct root *root, const struct destination *found) {
  if (!root->type) return !found->is_guess;
  return type_along(root->type, found->path)->kind != TYPE_SCALAR;
}

static bool take_destination(struct flow *flow, struct destination found, int moves) {
  if (found.kind == GOES_NOWHERE) return false;
  if (found.kind == GOES_TO_CALLER) {
    g_string_prepend(flow->suffix, found.path);
    leave_by(flow, AS_RESULT);
    return true;
  }
  if (found.root == NO_TOKEN) return true;
  struct root root = resolve(flow, found.root);
  if (!can_keep_memory(&root, &found)) return false;
  bool is_passed_on = flow->channel == IN_ARGUMENT && !found.is_address;
  bool is_made = found.is_constructed || flow->channel == AS_RESULT;
  found.dereferences += is_passed_on && !flow->suffix->len && !*found.path &&
                        root.parameter != NOT_A_PARAMETER && root.type->kind == TYPE_POINTER;
  g_string_prepend(flow->suffix, found.path);
  if (!name_positions(root.type, flow->suffix)) return false;
  take_name(flow, &root, is_made, moves ? 0 : token_at(flow->tokens, found.root)->line);
  take_element(flow, &root, found.dereferences);
  flow->channel = KEPT;
  flow->argument = root.parameter;
  if (root.is_member) g_string_prepend_c(g_string_prepend(flow->suffix, root.name), '.');
  if (root.is_member || root.is_this)
    leave_by(flow, IN_OBJECT);
  else if (leaves_by_parameter(flow, &root, &found))
    leave_by(flow, IN_ARGUMENT);
  else if (flow->tokens->is_fortran && is_returned_in_fortran(flow, &root))
    leave_by(flow, AS_RESULT);
  else if (root.is_local && !flow->tokens->is_fortran && moves < MAX_MOVES)
    follow_local(flow, &root, found.root, moves);
  return true;
}

/* Library code between the user's calls, such as make_unique(), gives an object as its result. */
static bool take_call(struct flow *flow) {
  if (current(flow)->at.scope) return take_destination(flow, find_destination(flow), 0);
  if (flow->channel == IN_ARGUMENT) return false;
  flow->channel = FROM_LIBRARY;
  return true;
}

struct inferred_name name_from_source(const struct call *calls, unsigned count) {
  g_autoptr(GString) suffix = g_string_new(NULL);
  struct flow flow = {.calls = calls, .suffix = suffix};
  while (flow.index < count && flow.channel != KEPT && take_call(&flow)) flow.index++;
  if (flow.is_provisional) g_clear_pointer(&flow.inferred.name, g_free);
  if (!flow.inferred.name)
    flow.inferred.owner = flow.inferred.statement = MIN(flow.index, count - 1);
  return flow.inferred;
}
