/* Tells a suballocation of a pool from a block that a wrapper hands on, and follows the
 * suballocations' lives. */
#include "maprt/counting/suballocations.h"

#include "maprt/counting/histories.h"
#include "maprt/memory/arrays.h"
#include "maprt/memory/faults.h"
#include "maprt/memory/lifetimes.h"
#include "maprt/sas/sas.h"
#include "maprt/thread/budget.h"

/* A call that has returned this often, and never a suballocation, is no longer asked. */
enum { MAX_FRUITLESS_RETURNS = 4096 };
/* Nor is one that has carved this many small suballocations in new places: the rest stay the
 * pool's. */
enum { MAX_SMALL_SUBALLOCATIONS = 1024 };

/* Carving the same places again takes no room, but takes time, in clean code too. */
enum { MAX_SMALL_RETURNS = 1 << 16 };

static bool any_carved;

/* A suballocation's life is timed by its second byte, as the first may be
 * the pool's too. */
static void end_overlapping(uintptr_t begin, uintptr_t end) {
  ASSERT(tables_are_held());
  struct extent old;
  for (; (old = shadow_first_suballocation(begin, end)).owner; begin = old.begin + old.size) {
    shadow_remove_suballocation(old);
    context_free(old.owner, old.size);
    life_end(old.begin + 1, old.owner);
  }
}

void suballocations_end_within(uintptr_t begin, size_t size) {
  if (LIKELY(!LOAD(any_carved)) || !shadow_first_suballocation(begin, begin + size).owner) return;
  if (!tables_lock()) return;
  end_overlapping(begin, begin + size);
  tables_unlock();
}

void suballocations_add(struct thread *thread, struct extent block) {
  faults_collect(thread);
  if (!block.owner || !tables_lock()) return;
  STORE(any_carved, true);
  end_overlapping(block.begin, block.begin + block.size);
  tables_unlock();
  if (shadow_add_suballocation(block)) {
    context_allocate(block.owner, block.size);
    life_begin(thread, block.begin + 1, context_is_new(block.owner));
  } else {
    segment_count_loss(LOSS_ARRAYS);
  }
}

static void add_suballocation(struct thread *thread, struct returned_block block) {
  suballocations_add(
      thread, (struct extent){block.begin, block.size, context_of_suballocation(block.node)});
}

static bool is_within_call(uint32_t node, uint32_t call) {
  while (node > call) node = sas_nodes[node].parent; /* parents are made first */
  return node == call;
}

/* Whether the memory is of a block or suballocation that was made during the call that returns it.
 */
static bool is_fresh(const struct returned_block *latest, struct returned_block block) {
  return block.begin - latest->begin < latest->size && is_within_call(latest->node, block.node);
}

/* A pool that grows hands out the start of a fresh block, just as a wrapper does. It shows itself
 * only with the next suballocation. */
static void add_doubtful(struct thread *thread, struct extent pool, struct returned_block next) {
  struct returned_block first = pools_of(thread)->doubtful;
  if (first.begin - pool.begin >= pool.size) return;
  pools_of(thread)->doubtful = (struct returned_block){0};
  uintptr_t end = first.begin + first.size;
  bool is_apart = end <= next.begin || next.begin + next.size <= first.begin;
  if (is_apart && end <= pool.begin + pool.size &&
      !shadow_first_suballocation(first.begin, end).owner)
    add_suballocation(thread, first);
}

static bool carve(struct thread *thread, struct returned_block block) {
  if (block.size == 0) return false;
  struct extent pool = arrays_block_at(block.begin);
  uintptr_t offset = block.begin - pool.begin;
  if (block.size >= pool.size || offset > pool.size - block.size) return false;
  if (is_fresh(&pools_of(thread)->latest, block)) {
    pools_of(thread)->doubtful = block;
    return false;
  }
  add_doubtful(thread, pool, block);
  add_suballocation(thread, block);
  pools_of(thread)->latest = block;
  return true;
}

bool suballocations_carve(struct thread *thread, uint32_t slot, uintptr_t begin, size_t size) {
  struct returned_block block = {begin, size, sas_current(&local.probes)};
  bool is_new_and_small =
      size < SHADOW_SMALL_LIMIT && !shadow_first_suballocation(begin, begin + 1).owner;
  bool carved = block.node && carve(thread, block);
  /* It stays fresh for the calls around this one, and is not for this call's next time. */
  if (is_within_call(pools_of(thread)->latest.node, block.node))
    pools_of(thread)->latest.node = sas_nodes[block.node].parent;
  union history *found = history_of(thread, slot);
  if (!found) return true;
  struct carving_history *history = &found->carving;
  if (carved && !history->suballocations) history->returns = 0;
  history->suballocations += carved;
  if (!history->suballocations) return ++history->returns < MAX_FRUITLESS_RETURNS;
  history->returns += carved && is_new_and_small;
  history->small_returns += size < SHADOW_SMALL_LIMIT && !budget_is_exact();
  if (history->returns < MAX_SMALL_SUBALLOCATIONS && history->small_returns < MAX_SMALL_RETURNS)
    return true;
  segment_count_loss(LOSS_SUBALLOCATIONS);
  return false;
}
