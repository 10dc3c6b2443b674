/* Tells a piece of a pool from a block that a wrapper hands on, and follows the pieces' lives. */
#include "maprt/counting/suballocations.h"

#include "maprt/counting/throttling.h"
#include "maprt/memory/arrays.h"
#include "maprt/memory/faults.h"
#include "maprt/memory/lifetimes.h"
#include "maprt/sas/sas.h"

/* A call that has returned this often, and never a piece, is no longer asked. */
enum { MAX_FRUITLESS_RETURNS = 4096 };
/* Nor is one that has carved this many small pieces in new places: the rest stay the pool's. */
enum { MAX_SMALL_PIECES = 1024 };

static bool any_carved;

/* Under the tables' lock. A piece's life is timed by its second byte, as the first may be the
 * pool's too. */
static void end_overlapping(uintptr_t begin, uintptr_t end) {
  struct extent old;
  for (; (old = shadow_first_piece(begin, end)).owner; begin = old.begin + old.size) {
    shadow_remove_piece(old);
    context_free(old.owner, old.size);
    life_end(old.begin + 1, old.owner);
  }
}

void pieces_end_within(uintptr_t begin, size_t size) {
  if (LIKELY(!LOAD(any_carved)) || !shadow_first_piece(begin, begin + size).owner) return;
  if (!tables_lock()) return;
  end_overlapping(begin, begin + size);
  tables_unlock();
}

void pieces_add(struct thread *thread, struct extent piece) {
  faults_collect(thread);
  if (!piece.owner || !tables_lock()) return;
  STORE(any_carved, true);
  end_overlapping(piece.begin, piece.begin + piece.size);
  tables_unlock();
  if (shadow_add_piece(piece)) {
    context_allocate(piece.owner, piece.size);
    life_begin(thread, piece.begin + 1, context_is_new(piece.owner));
  } else {
    segment_count_loss(LOSS_ARRAYS);
  }
}

static void add_piece(struct thread *thread, struct handout handout) {
  pieces_add(thread, (struct extent){handout.begin, handout.size, context_of_piece(handout.node)});
}

static bool is_within_call(uint32_t node, uint32_t call) {
  while (node > call) node = sas_nodes[node].parent; /* parents are made first */
  return node == call;
}

/* Whether the memory is of a block or piece that was made during the call that returns it. */
static bool is_fresh(const struct handout *latest, struct handout piece) {
  return piece.begin - latest->begin < latest->size && is_within_call(latest->node, piece.node);
}

/* A pool that grows hands out the start of a fresh block, just as a wrapper does. It shows itself
 * only with the next piece. */
static void add_doubtful(struct thread *thread, struct extent pool, struct handout next) {
  struct handout first = thread->doubtful_piece;
  if (first.begin - pool.begin >= pool.size) return;
  thread->doubtful_piece = (struct handout){0};
  uintptr_t end = first.begin + first.size;
  bool is_apart = end <= next.begin || next.begin + next.size <= first.begin;
  if (is_apart && end <= pool.begin + pool.size && !shadow_first_piece(first.begin, end).owner)
    add_piece(thread, first);
}

static bool carve(struct thread *thread, struct handout piece) {
  if (piece.size == 0) return false;
  struct extent pool = arrays_block_at(piece.begin);
  uintptr_t offset = piece.begin - pool.begin;
  if (piece.size >= pool.size || offset > pool.size - piece.size) return false;
  if (is_fresh(&thread->latest_handout, piece)) {
    thread->doubtful_piece = piece;
    return false;
  }
  add_doubtful(thread, pool, piece);
  add_piece(thread, piece);
  thread->latest_handout = piece;
  return true;
}

bool pieces_carve(struct thread *thread, uint32_t slot, uintptr_t begin, size_t size) {
  struct handout piece = {begin, size, sas_current(&local.probes)};
  bool is_new_and_small = size < SHADOW_SMALL_LIMIT && !shadow_first_piece(begin, begin + 1).owner;
  bool carved = piece.node && carve(thread, piece);
  /* It stays fresh for the calls around this one, and is not for this call's next time. */
  if (is_within_call(thread->latest_handout.node, piece.node))
    thread->latest_handout.node = sas_nodes[piece.node].parent;
  struct site *site = thinning_site_of(thread, slot);
  if (!site) return true;
  if (carved && !site->work) site->requests = 0;
  site->work += carved;
  if (!site->work) return ++site->requests < MAX_FRUITLESS_RETURNS;
  if (!carved || !is_new_and_small || ++site->requests < MAX_SMALL_PIECES) return true;
  segment_count_loss(LOSS_SUBALLOCATIONS);
  return false;
}
