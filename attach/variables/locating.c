/* Temporaries come and go between two samples, so the frames' own pointers are read at each. The
 * search through all memory is repeated only where an address is in no block that it knows. */
#include "attach/variables/locating.h"

#include "attach/target/memory.h"
#include "attach/variables/search.h"
#include "instrumenter/wrapper/system/proc.h"
#include "maprt/memory/arrays.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"

/* So that searching takes a hundredth of a processor. */
enum { REST_PER_SEARCH = 100, SHORTEST_REST = 20000000, MOST_CANDIDATES = 6 };
enum { REMEMBERED_BITS = 10 };

GPtrArray *latest_stacks;
static GArray *searched;
static uint64_t next_search;

static bool holds(struct block block, uint64_t address) {
  return address - block.begin < block.size;
}

/* By now the block may have been freed, or be part of another. */
static struct block block_as_it_was(const struct pointer *pointer, uint64_t address) {
  struct holder *holder = pointer->holder;
  struct block latest = {holder->latest_begin, holder->latest_size, false};
  if (latest.begin == pointer->value && holds(latest, address)) return latest;
  struct block block = block_at(pointer);
  if (!block.size || block.is_open) return block;
  if (latest.begin != block.begin || latest.size < block.size) holder->latest_size = block.size;
  holder->latest_begin = block.begin;
  return block;
}

/* The highest under the limit, and of those the first. */
static const struct pointer *pointer_below(struct stack *const stacks[2], uint64_t limit) {
  const struct pointer *best = NULL;
  for (int i = 0; i < 2; i++)
    FOR_EACH(const struct pointer, pointer, stacks[i] ? roots_of_stack(stacks[i]) : NULL) {
      if (pointer->value < limit && (!best || pointer->value > best->value) &&
          pointer->holder->type->kind != TYPE_REFERENCE)
        best = pointer;
    }
  return best;
}

/* Pointers into the middle of a block lie between its start and the address. A temporary that is
 * gone most likely had the size that it had the last time. */
static struct held_block find_in_frames(struct stack *const stacks[2], uint64_t address) {
  struct held_block guess = {0};
  const struct pointer *pointer = pointer_below(stacks, address + 1);
  for (int i = 0; pointer && i < MOST_CANDIDATES; i++) {
    struct held_block held = {block_as_it_was(pointer, address), *pointer, true};
    if (holds(held.block, address) && !held.block.is_open) return held;
    if (!held.block.size && !pointer->holder->is_parameter)
      held.block = (struct block){pointer->value, pointer->holder->latest_size, false};
    if (!guess.block.size && holds(held.block, address)) guess = held;
    pointer = pointer_below(stacks, pointer->value);
  }
  return guess;
}

static const struct held_block *searched_at(uint64_t address) {
  size_t count = searched ? count_at_or_below(searched, address) : 0;
  const struct held_block *held =
      count ? &g_array_index(searched, struct held_block, count - 1) : NULL;
  return held && holds(held->block, address) ? held : NULL;
}

static bool has_frame(const struct stack *stack, struct origin origin) {
  FOR_EACH(const struct stack_frame, frame, stack ? stack->frames : NULL) {
    if (frame->base == origin.base && frame->code->function == origin.function) return true;
  }
  return false;
}

/* Pointers that have swapped their blocks still have them. */
static bool is_still_held(const struct held_block *held, struct viewpoint viewpoint) {
  struct origin origin = held->pointer.origin;
  bool is_live =
      !origin.base || has_frame(viewpoint.own, origin) || has_frame(viewpoint.guide, origin);
  for (unsigned i = 0; i < latest_stacks->len && !is_live; i++)
    is_live = has_frame(latest_stacks->pdata[i], origin);
  if (!is_live || !held->pointer.cell) return is_live;
  uint64_t value = memory_word(held->pointer.cell);
  const struct held_block *other = value == held->pointer.value ? held : searched_at(value);
  return other && other->block.begin == value && other->block.size == held->block.size;
}

/* The frames of a worker lie inside those of its guide, though they are on another stack. */
static bool comes_first(struct origin a, struct origin b, const struct stack *guide) {
  if (!a.base || !b.base) return !a.base;
  if (has_frame(guide, a) != has_frame(guide, b)) return has_frame(guide, a);
  return a.base != b.base ? a.base > b.base : a.order < b.order;
}

static struct held_block choose(struct held_block near, uint64_t address,
                                struct viewpoint viewpoint) {
  const struct held_block *far = searched_at(address);
  if (!far || !is_still_held(far, viewpoint)) return near;
  if (!near.block.size || (near.block.is_open && !far->block.is_open)) return *far;
  if (near.block.begin != far->block.begin)
    return far->block.is_open || (far->is_root && far->pointer.origin.base) ? near : *far;
  return comes_first(far->pointer.origin, near.pointer.origin, viewpoint.guide) ? *far : near;
}

static bool search_again(void) {
  uint64_t start = proc_clock();
  if (start < next_search) return false;
  if (searched) g_array_unref(searched);
  searched = search_variables(latest_stacks);
  next_search = start + MAX((proc_clock() - start) * REST_PER_SEARCH, SHORTEST_REST);
  return true;
}

static bool is_on_a_stack(uint64_t address, struct stack *const stacks[2]) {
  return (stacks[0] && stack_covers(stacks[0], address)) ||
         (stacks[1] && stack_covers(stacks[1], address));
}

/* A parameter's block has an owner further out, which the last search may have come too soon for.
 */
static bool wants_search(const struct held_block *held, uint64_t address) {
  return !held->block.size || (held->pointer.holder->is_parameter && !searched_at(address));
}

static bool has_function(const struct stack *stack, uint64_t function) {
  FOR_EACH(const struct stack_frame, frame, stack ? stack->frames : NULL) {
    if (frame->code->function == function) return true;
  }
  return false;
}

/* A worker's callers are known from an earlier sample, since when a temporary may have moved. A
 * parameter is then taken to point to a caller's variable of the same name, if there is one. */
static struct holder *namesake_of(const struct pointer *pointer, struct viewpoint viewpoint) {
  static GHashTable *locals; /* struct pointer, by name */
  struct holder *holder = pointer->holder;
  if (holder->parent || !pointer->origin.base) return holder;
  if (!locals) locals = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  const struct pointer *known = g_hash_table_lookup(locals, holder->step);
  bool is_lent = holder->is_parameter || holder->may_be_copy;
  if (!is_lent && (!known || known->holder != holder))
    g_hash_table_insert(locals, (void *)holder->step, g_memdup2(pointer, sizeof *pointer));
  return is_lent && known &&
                 (has_function(viewpoint.guide, known->origin.function) ||
                  has_function(viewpoint.own, known->origin.function))
             ? known->holder
             : holder;
}

/* An optimiser loses sight of a variable while a callee still has its block as a parameter. */
static struct holder *owner_of(const struct held_block *held, struct viewpoint viewpoint) {
  static struct held_block earlier[1 << REMEMBERED_BITS];
  struct held_block *known = &earlier[hash_index(held->block.begin, REMEMBERED_BITS)];
  if (!held->pointer.holder->is_parameter) *known = *held;
  struct origin origin = known->pointer.origin;
  bool is_same =
      known->block.begin == held->block.begin && known->block.size == held->block.size &&
      (!origin.base || has_frame(viewpoint.own, origin) || has_frame(viewpoint.guide, origin));
  return namesake_of(&(is_same ? known : held)->pointer, viewpoint);
}

struct extent locate(uint64_t address, struct viewpoint viewpoint) {
  uint32_t owner = shadow_find(address);
  if (owner) {
    struct extent array = arrays_block_at(address);
    return array.owner == owner ? array : (struct extent){.owner = owner};
  }
  if (!viewpoint.guide && latest_stacks->len) viewpoint.guide = latest_stacks->pdata[0];
  struct stack *const stacks[] = {viewpoint.guide, viewpoint.own};
  struct held_block near = find_in_frames(stacks, address), held = near;
  if (is_on_a_stack(address, stacks)) {
    if (!held.pointer.size) return (struct extent){0};
  } else if (!binary_at(address)) {
    held = choose(near, address, viewpoint);
    if ((!searched || wants_search(&held, address)) && search_again())
      held = choose(near, address, viewpoint);
  }
  if (!held.block.size) return (struct extent){0};
  struct holder *holder = owner_of(&held, viewpoint);
  owner =
      holder_context(holder, held.pointer.size ? CONTEXT_FOUND_ON_STACK : CONTEXT_FOUND_ON_HEAP);
  if (held.block.is_open) return (struct extent){held.block.begin, 0, owner};
  context_observe_blocks(owner, holder->blocks, holder->bytes, holder->largest);
  context_observe(owner, held.block.size);
  return (struct extent){held.block.begin, held.block.size, owner};
}

void locating_prepare(void) {
  latest_stacks = g_ptr_array_new();
  g_array_unref(roots_of_globals());
}
