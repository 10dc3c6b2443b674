/* Interns the user's frames as the runtime would, with a node for each region that has no probes.
 */
#include "attach/stacks/paths.h"

#include "maprt/sas/addresses.h"
#include "maprt/sas/sas.h"
#include "nvmodel/containers/for_each.h"

/* By where a function begins, and by the source's function. */
static GHashTable *guides, *workers_guides;

static const struct code *code_in(const struct stack *stack, unsigned depth) {
  return stack_frame_at(stack, depth)->code;
}

static bool is_in_openmp(const struct code *code) {
  return code->binary && code->binary->is_openmp;
}

static void remember_as(GHashTable *table, const void *key, struct stack *stack) {
  if (key) g_hash_table_insert(table, (void *)key, stack_keep(stack));
}

void paths_remember(struct stack *stack, bool is_of_initial_thread) {
  if (!guides) {
    guides = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)stack_release);
    workers_guides = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)stack_release);
  }
  GHashTable *table = is_of_initial_thread ? guides : workers_guides;
  for (unsigned depth = 0; depth < stack->frames->len; depth++) {
    struct code *code = stack_frame_at(stack, depth)->code;
    if (!code->is_users) continue;
    remember_as(table, GSIZE_TO_POINTER(code->function), stack);
    FOR_EACH(const struct debug_frame, frame, code->binary->units->len ? code_frames(code) : NULL) {
      remember_as(table, code_function(code, frame), stack);
    }
  }
}

/* Less than zero if there is none. */
static int outermost_users_frame(const struct stack *stack) {
  int depth = (int)stack->frames->len - 1;
  while (depth >= 0 && !code_in(stack, depth)->is_users) depth--;
  return depth;
}

bool paths_have_users_code(const struct stack *stack) { return outermost_users_frame(stack) >= 0; }

struct stack *paths_guide_of_worker(const struct stack *stack) {
  unsigned body = (unsigned)outermost_users_frame(stack);
  if (!guides || body >= stack->frames->len - 1 || !is_in_openmp(code_in(stack, body + 1)))
    return NULL;
  return g_hash_table_lookup(guides, GSIZE_TO_POINTER(code_in(stack, body)->function));
}

struct stack *paths_guide_in(const struct noun *function) {
  struct stack *stack = guides ? g_hash_table_lookup(guides, function) : NULL;
  return stack || !guides ? stack : g_hash_table_lookup(workers_guides, function);
}

static bool starts_team(const struct code *code) {
  return is_in_openmp(code) && (g_str_has_prefix(code_symbol(code), "GOMP_parallel") ||
                                g_str_has_prefix(code_symbol(code), "__kmpc_fork_call"));
}

bool paths_lead_a_team(const struct stack *stack) {
  for (unsigned depth = 0; depth < stack->frames->len; depth++)
    if (is_in_openmp(code_in(stack, depth))) return true;
  return false;
}

static bool is_region_body(const struct stack *stack, unsigned depth) {
  for (unsigned outer = depth + 1; outer < stack->frames->len; outer++) {
    if (starts_team(code_in(stack, outer))) return true;
    if (!is_in_openmp(code_in(stack, outer))) break;
  }
  return false;
}

static uint32_t add_call(uint32_t node, const struct code *code) {
  return sas_child(node, address_slot(ADDRESS_CALL, code->address + 1, 0));
}

/* Goes inwards from `outer`, up to the frame at `inner` but without its call. */
static uint32_t add_frames(uint32_t node, const struct stack *stack, int outer, int inner) {
  for (int depth = outer; depth >= inner; depth--) {
    const struct code *code = code_in(stack, depth);
    if (!code->is_users || code->unwinding.return_address.base == NO_REGISTER) continue;
    if (!code->binary->units->len && is_region_body(stack, depth))
      node = sas_child(
          node, address_slot(ADDRESS_REGION, code->function, REGION_PARALLEL + REGION_BY_BODY));
    if (depth > inner) node = add_call(node, code);
  }
  return node;
}

uint32_t paths_node(const struct stack *stack, const struct stack *guide) {
  int outer = outermost_users_frame(stack);
  uint32_t node = 0;
  for (int depth = guide ? outermost_users_frame(guide) : -1; depth >= 0 && !node; depth--)
    if (code_in(guide, depth)->function == code_in(stack, outer)->function)
      node = add_frames(0, guide, outermost_users_frame(guide), depth);
  return add_frames(node, stack, outer, 0);
}

uint32_t paths_node_within(const struct stack *stack) {
  uint32_t node = paths_node(stack, paths_guide_of_worker(stack));
  return code_in(stack, 0)->is_users ? add_call(node, code_in(stack, 0)) : node;
}
