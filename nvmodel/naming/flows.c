/* Follows memory from its allocator outwards, as format/table.h describes. */
#include "nvmodel/naming/flows.h"

#include "format/probes.h"

#include <string.h>

static const struct table_flow *find_flow(const struct slot *slot, uint32_t channel) {
  for (uint32_t i = 0; i < slot->call->flow_count; i++) {
    const struct table_flow *flow = &slot->unit->table.flows[slot->call->first_flow + i];
    if (flow->from == channel) return flow;
  }
  return NULL;
}

/* `Grid::Grid`, or `Grid<float>::Grid`. */
static bool is_constructor(const char *callee) {
  const char *name = unqualified(callee);
  size_t length = strcspn(name, "<");
  for (const char *at = callee; length && at + length < name; at++)
    if ((at == callee || at[-1] == ':') && strncmp(at, name, length) == 0 &&
        (at[length] == ':' || at[length] == '<'))
      return true;
  return false;
}

static bool constructs_owner(const struct slot *slot, const struct table_flow *flow) {
  return flow->from == __parlance_channel_result ||
         (flow->from == __parlance_channel_object &&
          is_constructor(table_text(&slot->unit->table, slot->call->callee)));
}

static void take_flow(struct heap_name *found, const struct node *node,
                      const struct table_flow *flow, const char *suffix) {
  const struct unit *unit = node->slot->unit;
  const char *name = table_text(&unit->table, flow->name);
  const char *type = table_text(&unit->table, flow->element_type);
  if (*name) {
    struct position at = unit_position(unit, node->slot->call->scope, flow->file, flow->line);
    /* A call that is merely given the owner, such as a time step, says nothing of the member. */
    if (!found->name || !*suffix || constructs_owner(node->slot, flow)) found->at = at;
    found->at.scope = at.scope;
    g_free(found->name);
    found->name = g_strconcat(name, suffix, NULL);
  }
  /* With a suffix, the type is that of the owner. */
  if (*type && !*suffix) {
    found->element_type = type;
    found->element_size = flow->element_size;
  }
}

struct heap_name follow_flows(const struct node *origin, bool is_suballocated) {
  const struct node *node = origin;
  struct heap_name found = {.element_type = ""};
  if (!node || !node->slot) return found;
  g_autoptr(GString) suffix = g_string_new(NULL);
  uint32_t channel =
      is_suballocated ? __parlance_channel_result : node->slot->call->library_channel;
  for (; node && node->slot && channel != TABLE_NONE; node = node->parent) {
    const struct table_flow *flow = find_flow(node->slot, channel);
    if (!flow) break;
    take_flow(&found, node, flow, suffix->str);
    g_string_prepend(suffix, table_text(&node->slot->unit->table, flow->path));
    channel = flow->to;
  }
  return found;
}

uint32_t flags_of_allocation(const struct node *origin) {
  const struct node *node = origin;
  while (node && node->address) node = node->parent;
  if (!node || !node->slot || node->slot->call->flags & CALL_IS_NO_ALLOCATOR)
    return CALL_TOUCHES_ALLOCATION | ADDRESS_ESCAPES;
  uint32_t flags = 0;
  for (; node && node->slot; node = node->parent) {
    flags |= node->slot->call->flags;
    if (!(node->slot->call->flags & ADDRESS_RETURNED)) return flags;
  }
  return flags | ADDRESS_ESCAPES;
}
