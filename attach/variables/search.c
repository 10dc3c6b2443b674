/* Goes breadth first from each variable, so that a block gets the shortest way there. */
#include "attach/variables/search.h"

#include "attach/target/mappings.h"
#include "attach/target/memory.h"
#include "maprt/memory/contexts.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"

/* An array that costs nothing is listed from this size on. */
enum { SMALLEST_IDLE_ARRAY = 1 << 16, LARGEST_NODE = 1024, MOST_BLOCKS = 1 << 20 };

struct search {
  GArray *found;
  GHashTable *begins, *objects;
  GArray *pending; /* struct pointer */
  GArray *nodes;   /* struct held_block, of containers whose layout is not known */
};

static bool add_block(struct search *search, struct held_block held) {
  bool is_new = held.block.size && search->found->len < MOST_BLOCKS &&
                g_hash_table_add(search->begins, GSIZE_TO_POINTER(held.block.begin));
  if (is_new) g_array_append_val(search->found, held);
  return is_new;
}

/* A struct may begin with another, so the two have different keys. */
static bool is_new_object(struct search *search, uint64_t address, const struct type *type) {
  return g_hash_table_size(search->objects) < MOST_BLOCKS &&
         g_hash_table_add(search->objects, GSIZE_TO_POINTER(address ^ type->size << 48));
}

static void follow(struct search *search, struct pointer pointer, bool is_root) {
  struct held_block held = {block_at(&pointer), pointer, is_root};
  struct holder *holder = pointer.holder;
  const struct type *element = type_target(holder->type);
  bool is_new = holder->type->kind != TYPE_REFERENCE && !pointer.size && add_block(search, held);
  if (is_new && !pointer.leads_to_elements) g_array_append_val(search->nodes, held);
  if (!pointer.leads_to_elements || !element->size || !type_has_pointers(element) ||
      !is_new_object(search, pointer.value, element))
    return;
  bool is_alone = holder->type->kind == TYPE_REFERENCE || held.block.is_open;
  uint64_t count = is_alone ? 1 : MAX(held.block.size / element->size, 1);
  bool is_one_record = count == 1 && element->kind == TYPE_RECORD;
  if (!is_one_record && holder->type->kind != TYPE_REFERENCE)
    holder = holder_within(holder, NULL, element);
  if (!is_one_record && holder->type->kind == TYPE_REFERENCE)
    holder = holder_within(holder, "", element);
  for (uint64_t i = 0; i < MIN(count, MOST_BLOCKS); i++)
    pointers_in_object(search->pending, holder, element, pointer.value + i * element->size,
                       pointer.origin);
}

static void follow_roots(struct search *search, const GArray *roots) {
  FOR_EACH(const struct pointer, root, roots) {
    g_array_set_size(search->pending, 0);
    follow(search, *root, true);
    for (unsigned i = 0; i < search->pending->len; i++)
      follow(search, g_array_index(search->pending, struct pointer, i), false);
  }
}

/* The nodes of maps and lists lead to each other. They come last, since their values may be
 * pointers to what a variable has. */
static void follow_nodes(struct search *search) {
  for (unsigned i = 0; i < search->nodes->len; i++) {
    struct held_block node = g_array_index(search->nodes, struct held_block, i);
    uint64_t end = node.block.begin + node.block.size;
    node.is_root = false;
    for (uint64_t cell = node.block.begin; cell < end; cell += sizeof cell) {
      node.pointer.cell = cell;
      node.pointer.value = memory_word(cell);
      if (!mapping_at(node.pointer.value)) continue;
      node.block = block_at(&node.pointer);
      if (node.block.size <= LARGEST_NODE && add_block(search, node))
        g_array_append_val(search->nodes, node);
    }
  }
}

static void remove_overlaps(GArray *found) {
  struct held_block *all = (void *)found->data;
  unsigned kept = 0;
  g_array_sort(found, compare_addresses);
  for (unsigned i = 0; i < found->len; i++) {
    struct block *last = kept ? &all[kept - 1].block : NULL;
    bool is_inside = last && all[i].block.begin - last->begin < last->size;
    if (is_inside && last->is_open) last->size = all[i].block.begin - last->begin;
    if (!is_inside || last->is_open) all[kept++] = all[i];
  }
  g_array_set_size(found, kept);
}

/* Where an open block ends is a guess, and so no size. */
static void report_sizes(const GArray *found) {
  FOR_EACH(const struct held_block, held, found) {
    struct holder *holder = held->pointer.holder;
    holder->blocks = holder->bytes = holder->largest = 0;
  }
  FOR_EACH(const struct held_block, held, found) {
    struct holder *holder = held->pointer.holder;
    if (held->block.is_open) continue;
    holder->blocks++;
    holder->bytes += held->block.size;
    holder->largest = MAX(holder->largest, held->block.size);
  }
  FOR_EACH(const struct held_block, held, found) {
    struct holder *holder = held->pointer.holder;
    if (holder->context || (holder->bytes >= SMALLEST_IDLE_ARRAY && !holder->is_parameter))
      context_observe_blocks(holder_context(holder, CONTEXT_FOUND_ON_HEAP), holder->blocks,
                             holder->bytes, holder->largest);
  }
}

GArray *search_variables(const GPtrArray *stacks) {
  g_autoptr(GHashTable) begins = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct pointer));
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(struct held_block));
  struct search search = {g_array_new(FALSE, FALSE, sizeof(struct held_block)), begins, objects,
                          pending, nodes};
  mappings_read();
  g_autoptr(GArray) globals = roots_of_globals();
  follow_roots(&search, globals);
  for (unsigned i = 0; i < stacks->len; i++)
    follow_roots(&search, roots_of_stack(stacks->pdata[i]));
  follow_nodes(&search);
  remove_overlaps(search.found);
  report_sizes(search.found);
  return search.found;
}
