/* MPI's allocators return an address through an argument. */
#include "nvmodel/naming/uninstrumented/mpi_calls.h"

#include "nvmodel/binary/code/callees.h"
#include "nvmodel/naming/uninstrumented/call_order.h"

#include <string.h>

static const struct allocator {
  const char *c_names, *fortran_name;
  int argument;
} allocators[] = {
    {"MPI_Alloc_mem", "mpi_alloc_mem", 2},
    {"MPI_Win_allocate MPI_Win_allocate_c", "mpi_win_allocate", 4},
    {"MPI_Win_allocate_shared MPI_Win_allocate_shared_c", "mpi_win_allocate_shared", 4},
    {"MPI_Win_shared_query MPI_Win_shared_query_c", "mpi_win_shared_query", 4},
};

static bool is_same(const struct tokens *tokens, struct destination a, struct destination b) {
  return a.kind && b.kind && token_is(tokens, a.root, token_at(tokens, b.root)->text) &&
         strcmp(a.path, b.path) == 0;
}

/* The second argument of the first `name(address, ...)` from `at` on. */
static struct destination paired_with(const struct tokens *tokens, int at, const char *name,
                                      struct destination address) {
  for (; at != NO_TOKEN; at = statement_next_token(tokens, at))
    if (token_is(tokens, at, name) && token_is(tokens, at + 1, "(") &&
        is_same(tokens, destination_of_argument(tokens, at, 0), address))
      return destination_of_argument(tokens, at, 1);
  return (struct destination){0};
}

static struct destination destination_of(const struct call *call, int callee, int argument) {
  const struct tokens *tokens = call_tokens(call);
  struct destination address = destination_of_argument(tokens, callee, argument);
  if (!tokens->is_fortran) return address;
  struct destination array = paired_with(tokens, callee, "c_f_pointer", address);
  int header = tokens_find(tokens, call->frame.function_line, 0);
  if (!array.kind) array = paired_with(tokens, header, "pointer", address); /* a Cray pointer */
  if (g_str_has_suffix(array.path, "[]")) array.path[strlen(array.path) - 2] = 0;
  return array.kind ? array : address;
}

static bool has_only_variables(const struct tokens *tokens, int callee) {
  for (int at = callee + 1; !token_is(tokens, at, ";"); at++) {
    const char *text = token_at(tokens, at)->text;
    if (g_ascii_isdigit(*text) || g_str_has_prefix(text, "mpi_")) return false;
  }
  return true;
}

/* A call of a generic procedure that has only variables for arguments gets no line of its own from
 * gfortran. It has that of an earlier statement, or of its caller's start or end. */
static int find_misplaced(const struct call *call, const char *name) {
  const struct tokens *tokens = call_tokens(call);
  int near = tokens_find(tokens, call->frame.line, 0);
  near += token_is(tokens, near, ";");
  bool is_at_edge = call->frame.line == call->frame.function_line ||
                    token_is(tokens, near, "end endprogram endsubroutine contains");
  g_autoptr(GArray) callees = g_array_new(FALSE, FALSE, sizeof(int));
  for (int at = is_at_edge ? tokens_find(tokens, call->frame.function_line, 0) : near;
       at != NO_TOKEN; at = statement_next_token(tokens, at))
    if (token_is(tokens, at, name) && has_only_variables(tokens, at))
      g_array_append_val(callees, at);
  for (int count = (int)callees->len; count > 0; count--) {
    int position = callees->len > 1 ? call_order(call, count) : 0;
    if (position >= 0) return g_array_index(callees, int, position);
    if (is_at_edge) break; /* where all of them must be found */
  }
  return NO_TOKEN;
}

/* The bindings add endings of their own, such as `_cptr_` and `_f08_`. */
static bool is_binding_of(const char *symbol, const char *name) {
  return g_str_has_prefix(symbol, name) && !g_str_has_prefix(symbol + strlen(name), "_shared");
}

struct destination destination_of_mpi_call(const struct call *call, int near) {
  const struct tokens *tokens = call_tokens(call);
  uint64_t target =
      tokens->is_fortran ? callee_of(module_constants(call->module), call->address) : 0;
  const char *symbol = target ? machine_code_import(module_code(call->module), target) : NULL;
  for (const struct allocator *each = allocators; each < allocators + G_N_ELEMENTS(allocators);
       each++) {
    if (symbol && !is_binding_of(symbol, each->fortran_name)) continue;
    int callee =
        statement_find_call(tokens, near, tokens->is_fortran ? each->fortran_name : each->c_names);
    if (callee == NO_TOKEN && symbol) callee = find_misplaced(call, each->fortran_name);
    if (callee != NO_TOKEN) return destination_of(call, callee, each->argument);
  }
  return (struct destination){0};
}
