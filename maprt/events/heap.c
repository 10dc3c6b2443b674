/* Keeps the address map and the contexts in step with the program's allocations. */
#include "maprt/events/heap.h"

#include "maprt/counting/suballocations.h"
#include "maprt/counting/units.h"
#include "maprt/memory/faults.h"
#include "maprt/memory/lifetimes.h"
#include "maprt/os/images.h"
#include "maprt/sas/sas.h"
#include "maprt/shadow/small_blocks.h"
#include "maprt/thread/budget.h"
#include "maprt/unwind/callers.h"

#include <stdlib.h>

enum { BATCH_CHANGES = 4096, HUGE_BLOCK = 1 << 20 };
/* So many of a thread's changes to young contexts are settled one by one, for exact peaks. */
enum { SINGLE_CHANGES = 1 << 14, YOUNG_ALLOCATIONS = 4096 };

enum { BATCHES = 1024, BATCHES_PER_WORD = 64, SOME_BATCHES = 16, KNOWN_ALLOCATION_BITS = 8 };

/* The context that some code got under these innermost sentences, whatever was outside them. */
struct known_allocation {
  const void *caller;
  uint64_t sentences[DECIDING_CALLS / 2];
  uint32_t context;
};

struct heap_state {
  uint64_t opened[BATCHES / BATCHES_PER_WORD]; /* a bit for each batch that may hold something */
  uint32_t next_batch, single_changes;
  struct known_allocation known_allocations[1 << KNOWN_ALLOCATION_BITS];
  struct batch batches[BATCHES];
};

THREAD_STATE(struct heap_state, heap)

static FAST_PATH struct batch *batch_of(const struct thread *thread, uint32_t context) {
  return &heap_of(thread)->batches[context % BATCHES];
}

/* In turn, from where it last stopped. */
static void end_batches(struct thread *thread, void (*end)(struct batch *batch), unsigned most) {
  struct heap_state *heap = heap_of(thread);
  uint32_t index = heap->next_batch;
  for (unsigned seen = 0, step; seen <= BATCHES && most > 0; seen += step) {
    uint32_t bit = index % BATCHES_PER_WORD;
    uint64_t *word = &heap->opened[index / BATCHES_PER_WORD], ahead = *word >> bit;
    step = ahead ? (unsigned)__builtin_ctzll(ahead) : BATCHES_PER_WORD - bit;
    if (step == 0) {
      end(batch_of(thread, index));
      *word &= ~((uint64_t)1 << bit);
      heap->next_batch = (index + 1) % BATCHES;
      most--;
      step = 1;
    }
    index = (index + step) % BATCHES;
  }
}

static void drop_batch(struct batch *batch) { *batch = (struct batch){0}; }

void heap_forget(struct thread *thread) { end_batches(thread, drop_batch, BATCHES); }

void heap_settle(struct thread *thread) { end_batches(thread, context_settle, BATCHES); }

void heap_settle_some(struct thread *thread) { end_batches(thread, context_settle, SOME_BATCHES); }

static FAST_PATH bool has_room(const struct batch *batch, uint32_t context) {
  return batch->context == context && batch->room > 1;
}

static bool is_settled_singly(struct heap_state *heap, uint32_t context) {
  if (heap->single_changes >= SINGLE_CHANGES) return context_allocations(context) == 0;
  bool is_young = context_allocations(context) < YOUNG_ALLOCATIONS;
  heap->single_changes += is_young && !budget_is_exact();
  return is_young;
}

static OUT_OF_LINE void reopen_batch(struct thread *thread, uint32_t context) {
  struct heap_state *heap = heap_of(thread);
  struct batch *batch = batch_of(thread, context);
  context_settle(batch);
  heap->opened[context % BATCHES / BATCHES_PER_WORD] |= (uint64_t)1 << context % BATCHES_PER_WORD;
  context_begin_batch(batch, context, is_settled_singly(heap, context) ? 1 : BATCH_CHANGES);
}

/* The caller is to close it. */
static FAST_PATH struct batch *open_batch(struct thread *thread, uint32_t context) {
  struct batch *batch = batch_of(thread, context);
  if (UNLIKELY(!has_room(batch, context))) reopen_batch(thread, context);
  return batch;
}

static FAST_PATH void close_batch(struct batch *batch) {
  if (UNLIKELY(batch->room == 1 || abs(batch->now.large_bytes) >= batch->most_bytes ||
               batch->now.large_bytes < batch->least.large_bytes ||
               batch->now.blocks < batch->least.blocks))
    context_settle(batch);
  else
    batch->room--;
}

static FAST_PATH void batch_small(struct batch *batch, uint32_t size) {
  batch->allocations++;
  batch->bytes += size;
  /* Loading both of its halves at once would wait for the store to one. */
  struct live_amount now = {++batch->now.blocks, PEEK(batch->now.large_bytes)};
  if (now.blocks > batch->at_most_blocks.blocks) batch->at_most_blocks = now;
  batch->largest = size > batch->largest ? size : batch->largest;
}

static void batch_large(struct batch *batch, uint32_t size) {
  batch->large_allocations++;
  batch->large_bytes += size;
  struct live_amount now = {PEEK(batch->now.blocks), batch->now.large_bytes += (int32_t)size};
  if (now.large_bytes > batch->at_most_bytes.large_bytes) batch->at_most_bytes = now;
  if (size > batch->largest) batch->largest = size;
}

static void count_allocation(struct thread *thread, uint32_t context, uintptr_t begin,
                             size_t size) {
  if (size >= BATCH_BYTES) {
    context_settle(batch_of(thread, context)); /* the peak depends on their order */
    context_allocate(context, size);
    life_begin(thread, begin, context_is_new(context));
    return;
  }
  struct batch *batch = open_batch(thread, context);
  if (size < SHADOW_SMALL_LIMIT)
    batch_small(batch, (uint32_t)size);
  else
    batch_large(batch, (uint32_t)size);
  close_batch(batch);
  life_begin(thread, begin, batch->room == 0 && context_is_new(context));
}

static void subtract_block(struct thread *thread, struct shadow_block block) {
  if (block.size >= BATCH_BYTES) {
    context_settle(batch_of(thread, block.owner));
    context_free(block.owner, block.size);
    return;
  }
  struct batch *batch = open_batch(thread, block.owner);
  batch->now.blocks -= block.size == 0;
  batch->now.large_bytes -= (int32_t)block.size;
  close_batch(batch);
}

static void count_free(struct thread *thread, uintptr_t begin, struct shadow_block block) {
  life_end(begin, block.owner);
  subtract_block(thread, block);
  if (block.size == 0) return;
  if (block.size >= HUGE_BLOCK)
    faults_settle(thread);
  else
    faults_collect(thread);
  suballocations_end_within(begin, block.size);
  if (pools_of(thread)->doubtful.begin - begin < block.size)
    pools_of(thread)->doubtful = (struct returned_block){0};
}

/* What the system's libraries allocate for themselves is not the array of whichever call happens
 * to be the user's latest. It still gets a context, so that it replaces dead blocks. */
static bool is_users(const void *caller) {
  return images_role_of((uintptr_t)caller) != IMAGE_SYSTEM && local.place == OUTSIDE_LIBRARY;
}

static uint32_t probed_context(const void *caller) {
  return context_of_allocation(is_users(caller) ? sas_current(&local.probes) : 0);
}

static OUT_OF_LINE uint32_t uninstrumented_context(const void *caller) {
  return is_users(caller) ? callers_context(local.thread, caller, callers_may_be_clean()) : 0;
}

/* The system's programs, such as shells, allocate much as they start. Only their large blocks are
 * worth a walk up the stack. */
static FAST_PATH bool walks_for_small_blocks(void) {
  return units_exist() || PEEK(has_uninstrumented_code);
}

static FAST_PATH uint32_t context_for(const void *caller) {
  uint32_t context = uninstrumented_context(caller);
  return context ? context : probed_context(caller);
}

static OUT_OF_LINE uint32_t learn_context(struct known_allocation *known, const void *caller,
                                          uint64_t inner, uint64_t outer) {
  uint32_t sentences[DECIDING_CALLS] = {inner, inner >> 32, outer, outer >> 32};
  uint32_t context = walks_for_small_blocks() ? uninstrumented_context(caller) : 0;
  if (context) return context;
  context = probed_context(caller);
  known->caller = known; /* no code is there, should a signal handler jump out of here */
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (!context_is_decided_by(sas_current(&local.probes), sentences)) return context;
  known->sentences[0] = inner;
  known->sentences[1] = outer;
  known->context = context;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  known->caller = caller;
  return context;
}

/* The nth from the inside. Each was just stored alone, and a wider load would have to wait. */
static FAST_PATH uint64_t sentence_at(unsigned depth, unsigned nth) {
  const volatile unsigned *sentences = local.probes.sentences;
  return nth < depth ? sentences[depth - 1 - nth] : local.probes.root | SAS_INTERNED;
}

/* As `context_for`, mostly without interning the sentences. */
static FAST_PATH uint32_t recall_context(struct thread *thread, const void *caller, size_t size) {
  unsigned depth = local.probes.depth;
  if (UNLIKELY(local.place != OUTSIDE_LIBRARY)) return probed_context(caller);
  bool may_be_clean = callers_may_be_clean();
  if (may_be_clean || depth > __parlance_max_depth ||
      (!units_exist() && (PEEK(has_uninstrumented_code) || size >= BATCH_BYTES))) {
    uint32_t context = callers_context(thread, caller, may_be_clean);
    return LIKELY(context) ? context : probed_context(caller);
  }
  uint64_t inner = sentence_at(depth, 0) | sentence_at(depth, 1) << 32;
  uint64_t outer = sentence_at(depth, 2) | sentence_at(depth, 3) << 32;
  uint64_t hash = hash_word((uintptr_t)caller + inner + (outer << 11));
  struct known_allocation *known =
      &heap_of(thread)->known_allocations[hash >> (64 - KNOWN_ALLOCATION_BITS)];
  if (LIKELY(known->caller == caller && known->sentences[0] == inner &&
             known->sentences[1] == outer))
    return known->context;
  return learn_context(known, caller, inner, outer);
}

uint32_t heap_context_in_hand(const ucontext_t *machine) {
  uintptr_t client = local.allocator_client;
  if (client <= MAX_CONTEXTS) return (uint32_t)client - 1;
  const void *caller = (const void *)client;
  uint32_t context =
      is_users(caller) && walks_for_small_blocks() ? callers_context_of_sample(machine, caller) : 0;
  return context ? context : probed_context(caller);
}

static void notice_large(struct thread *thread, uintptr_t begin, size_t size) {
  pools_of(thread)->latest = (struct returned_block){begin, size, sas_current(&local.probes)};
  if (size < HUGE_BLOCK) return;
  if (!paging_of(thread)->ring) faults_settle(thread);
  if (units_exist() || segment_is_published()) faults_expect(thread);
}

static OUT_OF_LINE void add_block(struct thread *thread, uintptr_t begin, size_t size,
                                  size_t header, uint32_t context) {
  if (size >= SHADOW_SMALL_LIMIT) notice_large(thread, begin, size);
  if (!shadow_add(begin - header, size + header, context))
    segment_count_loss(LOSS_ARRAYS);
  else if (context)
    count_allocation(thread, context, begin, size);
}

/* Returns false, having done nothing, unless it is a small block like the latest ones. */
static FAST_PATH bool add_routinely(struct thread *thread, uintptr_t begin, size_t size,
                                    uint32_t context) {
  struct batch *batch = batch_of(thread, context);
  if (size >= SHADOW_SMALL_LIMIT || !has_room(batch, context) ||
      !small_block_add(begin, size, context))
    return false;
  batch->room--;
  batch_small(batch, (uint32_t)size);
  life_begin(thread, begin, false);
  return true;
}

static FAST_PATH void note_block(const void *block, size_t size, size_t header, const void *caller,
                                 uint32_t context) {
  ENTERED thread = block ? runtime_enter() : NULL;
  if (!thread) return;
  if (!context) context = recall_context(thread, caller, size);
  if (UNLIKELY(!add_routinely(thread, (uintptr_t)block, size, context)))
    add_block(thread, (uintptr_t)block, size, size < SHADOW_SMALL_LIMIT ? 0 : header, context);
}

void heap_allocated(const void *block, size_t size, const void *caller, uint32_t context) {
  note_block(block, size, heap_header_size, caller, context);
}

void heap_allocated_elsewhere(const void *block, size_t size, const void *caller,
                              uint32_t context) {
  note_block(block, size, 0, caller, context);
}

static bool is_array(struct shadow_block block) {
  return block.owner != 0 && block.owner < FIRST_STACK_OWNER;
}

static OUT_OF_LINE struct shadow_block remove_block(struct thread *thread, const void *block) {
  struct shadow_block freed = shadow_remove((uintptr_t)block - heap_header_size);
  if (freed.size)
    freed.size -= heap_header_size;
  else
    freed = shadow_remove((uintptr_t)block);
  if (!freed.size) freed.owner = shadow_find((uintptr_t)block);
  if (is_array(freed))
    count_free(thread, (uintptr_t)block, freed);
  else
    freed.owner = 0;
  return freed;
}

struct shadow_block heap_freeing(const void *block) {
  ENTERED thread = block ? runtime_enter() : NULL;
  if (!thread) return (struct shadow_block){0, 0};
  struct shadow_block freed = {small_block_owner((uintptr_t)block), 0};
  struct batch *batch = batch_of(thread, freed.owner);
  if (LIKELY(has_room(batch, freed.owner) && batch->now.blocks > batch->least.blocks)) {
    batch->room--;
    batch->now.blocks--;
    life_end((uintptr_t)block, freed.owner);
  } else {
    freed = remove_block(thread, block);
  }
  return freed;
}

void heap_mapped(const void *begin, size_t size, const void *caller, uint32_t context) {
  ENTERED thread = runtime_enter();
  if (thread) add_block(thread, (uintptr_t)begin, size, 0, context ? context : context_for(caller));
}

void heap_reserved(const void *begin, size_t size) {
  if (!runtime_enter()) return;
  suballocations_end_within((uintptr_t)begin, size);
  shadow_erase((uintptr_t)begin, size);
  runtime_leave();
}

/* A mapping that loses its start lives on as the rest. One that loses another part is left be. */
struct shadow_block heap_unmapping(const void *begin, size_t size) {
  ENTERED thread = runtime_enter();
  if (!thread) return (struct shadow_block){0, 0};
  struct shadow_block freed = shadow_remove((uintptr_t)begin);
  if (size < SHADOW_SMALL_LIMIT && !freed.size) freed.owner = shadow_find((uintptr_t)begin);
  size_t pages = (size + SYSTEM_PAGE - 1) & -(size_t)SYSTEM_PAGE;
  if (!is_array(freed)) freed.owner = 0;
  if (freed.owner && freed.size >= pages + SHADOW_SMALL_LIMIT) {
    shadow_add((uintptr_t)begin + pages, freed.size - pages, freed.owner);
    freed.size = pages;
  }
  if (freed.owner) count_free(thread, (uintptr_t)begin, freed);
  return freed;
}
