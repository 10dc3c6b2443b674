/* Keeps the address map and the contexts in step with the program's allocations. */
#include "maprt/heap.h"

#include "maprt/arrays.h"
#include "maprt/faults.h"
#include "maprt/images.h"
#include "maprt/lives.h"
#include "maprt/mpi/binding.h"
#include "maprt/pieces.h"
#include "maprt/sas.h"
#include "maprt/units.h"

enum { BATCH_CHANGES = 1024, HUGE_BLOCK = 1 << 20 };

void heap_settle(struct thread *thread) {
  for (int i = 0; i < BATCHES; i++) context_settle(&thread->batches[i]);
}

static struct batch *batch_of(struct thread *thread, uint32_t context) {
  struct batch *batch = &thread->batches[context % BATCHES];
  if (UNLIKELY(batch->context != context || batch->changes == BATCH_CHANGES)) {
    context_settle(batch);
    batch->context = context;
  }
  batch->changes++;
  return batch;
}

static void count_allocation(struct thread *thread, uint32_t context, uintptr_t begin,
                             size_t size) {
  if (size >= SHADOW_SMALL_LIMIT) {
    context_settle(&thread->batches[context % BATCHES]); /* the peak depends on their order */
    context_allocate(context, size);
    life_begin(thread, begin, context_is_new(context));
    return;
  }
  struct batch *batch = batch_of(thread, context);
  batch->allocations++;
  batch->bytes += size;
  if (++batch->blocks > batch->most_blocks) batch->most_blocks = batch->blocks;
  if (size > batch->largest) batch->largest = (uint32_t)size;
  bool is_young = context_is_young(context);
  if (is_young) context_settle(batch);
  life_begin(thread, begin, is_young && context_is_new(context));
}

static void count_free(struct thread *thread, uintptr_t begin, struct shadow_block block) {
  life_end(begin, block.owner);
  if (block.size == 0) {
    struct batch *batch = batch_of(thread, block.owner);
    batch->blocks--;
    if (context_is_young(block.owner)) context_settle(batch);
    return;
  }
  context_settle(&thread->batches[block.owner % BATCHES]);
  context_free(block.owner, block.size);
  if (block.size >= HUGE_BLOCK)
    faults_settle(thread);
  else
    faults_collect(thread);
  pieces_end_within(begin, block.size);
  if (thread->doubtful_piece.begin - begin < block.size)
    thread->doubtful_piece = (struct handout){0};
}

/* What the system's libraries allocate for themselves is not the array of whichever call happens
 * to be the user's latest. It still gets a context, so that it replaces dead blocks. */
static uint32_t context_for(const void *caller) {
  bool is_users = images_role_of((uintptr_t)caller) != IMAGE_SYSTEM && mpi_place == OUTSIDE_MPI;
  return context_of_allocation(is_users ? sas_current(&local.probes) : 0);
}

uint32_t heap_context_in_hand(void) {
  uintptr_t client = local.allocator_client;
  return client <= MAX_CONTEXTS ? (uint32_t)client - 1 : context_for((const void *)client);
}

static void notice_large(struct thread *thread, uintptr_t begin, size_t size) {
  thread->latest_handout = (struct handout){begin, size, sas_current(&local.probes)};
  if (size < HUGE_BLOCK) return;
  if (!thread->paging.ring) faults_settle(thread);
  if (units_exist()) faults_expect(thread);
}

static void add_block(uintptr_t begin, size_t size, size_t header, const void *caller,
                      uint32_t context) {
  struct thread *thread = runtime_enter();
  if (!thread) return;
  if (!context) context = context_for(caller);
  if (size >= SHADOW_SMALL_LIMIT) notice_large(thread, begin, size);
  if (!shadow_add(begin - header, size + header, context))
    segment_count_loss(LOSS_ARRAYS);
  else if (context)
    count_allocation(thread, context, begin, size);
  runtime_leave();
}

void heap_allocated(const void *block, size_t size, const void *caller, uint32_t context) {
  size_t header = size < SHADOW_SMALL_LIMIT ? 0 : heap_header_size;
  if (block) add_block((uintptr_t)block, size, header, caller, context);
}

static bool is_array(struct shadow_block block) {
  return block.owner != 0 && block.owner < FIRST_STACK_OWNER;
}

struct shadow_block heap_freeing(const void *block) {
  struct thread *thread = block ? runtime_enter() : NULL;
  if (!thread) return (struct shadow_block){0, 0};
  struct shadow_block freed = shadow_remove((uintptr_t)block - heap_header_size);
  if (freed.size)
    freed.size -= heap_header_size;
  else
    freed.owner = shadow_find((uintptr_t)block);
  if (is_array(freed))
    count_free(thread, (uintptr_t)block, freed);
  else
    freed.owner = 0;
  runtime_leave();
  return freed;
}

void heap_mapped(const void *begin, size_t size, const void *caller, uint32_t context) {
  add_block((uintptr_t)begin, size, 0, caller, context);
}

void heap_reserved(const void *begin, size_t size) {
  if (!runtime_enter()) return;
  pieces_end_within((uintptr_t)begin, size);
  shadow_erase((uintptr_t)begin, size);
  runtime_leave();
}

/* A mapping that loses its start lives on as the rest. One that loses another part is left be. */
struct shadow_block heap_unmapping(const void *begin, size_t size) {
  struct thread *thread = runtime_enter();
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
  runtime_leave();
  return freed;
}
