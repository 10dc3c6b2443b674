/* Finds the context of an allocation or a declaration, and keeps its totals. */
#include "maprt/memory/contexts.h"

#include "maprt/memory/families.h"
#include "maprt/memory/size_log.h"
#include "maprt/sas/addresses.h"
#include "maprt/sas/sas.h"
#include "maprt/sas/slots.h"

/* A probed call under clean code takes two places in a flow: its own, and its check's. A library's
 * templates may have many more layers, which do not count. */
enum { MAX_FLOW = 16, MAX_LIBRARY_FLOW = 48, NIBBLE = 4, NIBBLE_MASK = 15, ANY_CHANNEL = 16 };
enum { MOST_BATCHED = 1 << 24 };
/* A symbol's first buffers are known to the byte, and later ones by the stretch that they are in.
 */
enum { EXACT_BUFFERS = 64, STRETCHES = 64, MAX_BUFFERS = 2048 };

/* The sizes of small blocks are not kept, so each counts as the mean of its context's. */
struct context {
  _Alignas(CACHE_LINE) struct segment_context *entry;
  enum context_kind kind;
  uint32_t origin;
  uint32_t family;
  uint32_t buffer_count;
  int64_t large_bytes;
  int64_t small_blocks;
  uint64_t small_allocations;
  uint64_t small_bytes;
};

static struct context *contexts;
static uint32_t context_count = 1;
static struct series entries = {.kind = CHUNK_CONTEXTS,
                                .entry_size = sizeof(struct segment_context)};

bool contexts_begin(void) {
  contexts = system_reserve(MAX_CONTEXTS * sizeof *contexts);
  return contexts != NULL;
}

static bool write_context(uint32_t id, uint64_t time) {
  struct context *context = &contexts[id];
  struct segment_context *entry = series_next(&entries);
  if (!entry) return false;
  entry->id = id;
  entry->kind = context->kind;
  entry->origin = context->origin;
  entry->family = context->family;
  entry->first_time = time;
  series_commit(&entries);
  context->entry = entry;
  context->large_bytes = context->small_blocks = 0;
  return true;
}

void contexts_rewrite(void) {
  families_rewrite();
  size_log_restart();
  series_restart(&entries);
  for (uint32_t id = 1; id < context_count; id++) write_context(id, segment->start_time);
}

/* Only the merge can tell how many of such an origin's calls matter. */
static bool is_unwound(uint32_t origin) {
  while (origin && !address_is_slot(sas_nodes[origin].slot)) origin = sas_nodes[origin].parent;
  return origin != 0;
}

static SLOW_PATH uint32_t create(uint16_t *place, enum context_kind kind, uint32_t origin) {
  if (LOAD(context_count) < MAX_CONTEXTS && tables_lock()) {
    if (!*place && context_count < MAX_CONTEXTS) {
      contexts[context_count].kind = kind;
      contexts[context_count].origin = origin;
      contexts[context_count].family =
          kind == CONTEXT_HEAP && is_unwound(origin) ? family_of_origin(origin) : 0;
      if (write_context(context_count, system_time(CLOCK_MONOTONIC)))
        STORE(*place, (uint16_t)(ADD(context_count, 1) - 1));
    }
    tables_unlock();
  }
  if (!LOAD(*place)) segment_count_loss(LOSS_CONTEXTS);
  return LOAD(*place);
}

static FAST_PATH uint32_t find_or_create(uint16_t *place, enum context_kind kind, uint32_t origin) {
  uint32_t id = LOAD(*place);
  return LIKELY(id) ? id : create(place, kind, origin);
}

static unsigned nibble(uint32_t slot, unsigned index) {
  return slot_traits[slot] >> (NIBBLE * index) & NIBBLE_MASK;
}

static bool passes_any_on(uint32_t slot) {
  return address_is_slot(slot) || slot_traits[slot] << NIBBLE != 0;
}

/* A library's call loses what it has no flow for, as is nearly always so for the last channel. */
static bool is_in_library(uint32_t slot) {
  return !address_is_slot(slot) &&
         nibble(slot, __parlance_channel_lost - 1) == __parlance_channel_lost + 1;
}

/* Follows the memory outwards, from the innermost call to the one whose caller keeps it. Only the
 * merge knows what a call in clean code does with it. */
static uint32_t origin_of(uint32_t node, unsigned channel) {
  uint32_t calls[MAX_FLOW + MAX_LIBRARY_FLOW];
  int count = 0;
  for (int room = MAX_FLOW; node && count < room; node = sas_nodes[node].parent) {
    uint32_t slot = sas_nodes[node].slot;
    calls[count++] = slot;
    if (is_in_library(slot) && room < MAX_FLOW + MAX_LIBRARY_FLOW) room++;
    if (channel == ANY_CHANNEL || address_is_slot(slot)) {
      channel = ANY_CHANNEL;
      if (!passes_any_on(slot)) break;
    } else {
      if (channel >= __parlance_channel_count || nibble(slot, channel) == 0) break;
      channel = nibble(slot, channel) - 1;
    }
  }
  uint32_t origin = 0;
  while (count > 0) origin = sas_child(origin, calls[--count]);
  return origin;
}

uint32_t context_origin_on_any_channel(uint32_t node) { return origin_of(node, ANY_CHANNEL); }

uint32_t context_origin_under(uint32_t node) {
  /* What an uninstrumented construct and its callers have added says nothing of where memory goes.
   */
  while (address_is_slot(sas_nodes[node].slot)) node = sas_nodes[node].parent;
  return origin_of(node, nibble(sas_nodes[node].slot, __parlance_channel_count));
}

uint32_t context_of_origin(uint32_t origin) {
  return find_or_create(&sas_nodes[origin].origin_context, CONTEXT_HEAP, origin);
}

uint32_t context_of_allocation(uint32_t node) {
  uint32_t id = LOAD(sas_nodes[node].heap_context);
  if (LIKELY(id)) return id;
  id = context_of_origin(context_origin_under(node));
  STORE(sas_nodes[node].heap_context, (uint16_t)id);
  return id;
}

bool context_is_decided_by(uint32_t node, const uint32_t sentences[DECIDING_CALLS]) {
  for (int i = 0; i < DECIDING_CALLS; i++)
    if (sentences[i] & SAS_INTERNED) return true;
  unsigned channel = nibble(sas_nodes[node].slot, __parlance_channel_count);
  for (int i = 0; i < DECIDING_CALLS && sas_nodes[node].slot == sentences[i]; i++) {
    if (channel >= __parlance_channel_count || nibble(sentences[i], channel) == 0) return node != 0;
    channel = nibble(sentences[i], channel) - 1;
    node = sas_nodes[node].parent;
  }
  return false;
}

uint32_t context_of_suballocation(uint32_t node) {
  uint32_t id = LOAD(sas_nodes[node].suballocation_context);
  if (LIKELY(id)) return id;
  uint32_t origin = origin_of(node, __parlance_channel_result);
  id = create(&sas_nodes[origin].suballocation_origin_context, CONTEXT_SUBALLOCATED, origin);
  STORE(sas_nodes[node].suballocation_context, (uint16_t)id);
  return id;
}

uint32_t context_of_declaration(uint32_t slot, enum context_kind kind) {
  return slot && slot < MAX_SLOTS ? find_or_create(&slot_contexts[slot], kind, slot) : 0;
}

uint32_t context_of_variable(uint16_t *known, enum context_kind kind, uint32_t name) {
  return name ? find_or_create(known, kind, name) : 0;
}

uint32_t context_of_name(uint32_t slot, uint32_t name) {
  return slot ? find_or_create(&slot_contexts[slot], CONTEXT_NAMED, name) : 0;
}

enum context_kind context_kind_of(uint32_t id) { return contexts[id].kind; }

bool context_is_symbol(uint32_t id) {
  return id && contexts[id].kind == CONTEXT_STATIC && address_is_slot(contexts[id].origin);
}

uint64_t context_allocations(uint32_t id) { return PEEK(contexts[id].entry->allocations); }

bool context_is_new(uint32_t id) { return context_allocations(id) <= 64; }

uint64_t context_uniform_size(uint32_t id) {
  const struct segment_context *entry = contexts[id].entry;
  uint64_t size = PEEK(entry->largest_block);
  return size * PEEK(entry->allocations) == PEEK(entry->allocated_bytes) ? size : 0;
}

void context_add_life(uint32_t id, uint64_t time) {
  ADD(contexts[id].entry->lifetime, time);
  ADD(contexts[id].entry->timed_lives, 1);
}

/* Zero if it is new, and may not be added. */
static uint32_t buffer_slot(uintptr_t begin, uint64_t size, bool may_add) {
  static uint32_t count;
  uint32_t slot = address_known_slot(ADDRESS_BUFFER, begin, size);
  if (slot || !may_add || PEEK(count) >= MAX_BUFFERS) return slot;
  ADD(count, 1);
  return address_slot(ADDRESS_BUFFER, begin, size);
}

uint32_t context_of_buffer(uint32_t id, struct extent symbol, uintptr_t address) {
  if (symbol.owner != id || !symbol.size) return id;
  uintptr_t begin = address;
  uint64_t size = 1;
  uint32_t slot = buffer_slot(begin, size, false);
  if (!slot && PEEK(contexts[id].buffer_count) < EXACT_BUFFERS) {
    ADD(contexts[id].buffer_count, 1);
    slot = buffer_slot(begin, size, true);
  } else if (!slot) {
    size = symbol.size / STRETCHES + 1;
    begin -= (address - symbol.begin) % size;
    slot = buffer_slot(begin, size, true);
  }
  uint32_t buffer = context_of_declaration(slot, CONTEXT_STATIC);
  if (!buffer) return id;
  raise_to(&contexts[buffer].entry->peak_bytes, address + 1 - begin);
  raise_to(&contexts[buffer].entry->largest_block, begin + size - address);
  return buffer;
}

void context_observe_blocks(uint32_t id, uint64_t count, uint64_t bytes, uint64_t largest) {
  struct segment_context *entry = contexts[id].entry;
  if (LIKELY(id == 0 || bytes <= PEEK(entry->peak_bytes))) return;
  raise_to(&entry->peak_bytes, bytes);
  raise_to(&entry->largest_block, largest);
  POKE(entry->allocations, count);
  POKE(entry->allocated_bytes, bytes);
  POKE(entry->live_bytes, bytes);
}

/* Either total is negative while frees are known whose allocations are not. */
static uint64_t bytes_of(const struct context *context, int64_t large_bytes, int64_t small_blocks) {
  uint64_t bytes = large_bytes > 0 ? (uint64_t)large_bytes : 0;
  uint64_t allocations = LOAD(context->small_allocations);
  if (small_blocks <= 0 || allocations == 0) return bytes;
  uint64_t blocks = (uint64_t)small_blocks;
  uint64_t total = LOAD(context->small_bytes);
  return bytes + blocks * (total / allocations) + blocks * (total % allocations) / allocations;
}

static void set_live_bytes(struct segment_context *entry, uint64_t bytes) {
  size_log_note(entry, bytes);
  if (entry->family)
    family_change(entry->family, __atomic_exchange_n(&entry->live_bytes, bytes, __ATOMIC_RELAXED),
                  bytes);
  else
    POKE(entry->live_bytes, bytes);
  if (bytes == 0)
    POKE(entry->last_time, PEEK(segment->last_time)); /* the sampler keeps it recent */
}

void context_allocate(uint32_t id, uint64_t size) {
  ASSERT(id && id < PEEK(context_count));
  struct context *context = &contexts[id];
  uint64_t live = bytes_of(context, ADD(context->large_bytes, size), PEEK(context->small_blocks));
  ADD(context->entry->allocations, 1);
  ADD(context->entry->allocated_bytes, size);
  raise_to(&context->entry->largest_block, size);
  raise_to(&context->entry->peak_bytes, live);
  set_live_bytes(context->entry, live);
}

void context_free(uint32_t id, uint64_t size) {
  ASSERT(id && id < PEEK(context_count));
  struct context *context = &contexts[id];
  int64_t large_bytes = ADD(context->large_bytes, -(int64_t)size);
  set_live_bytes(context->entry, bytes_of(context, large_bytes, PEEK(context->small_blocks)));
}

/* Frees that wait in a batch would raise the peaks of the context's families. */
static int32_t least_change(int64_t live) {
  enum { PARTS_OF_LIVE = 8 };
  return live > 0 ? -(int32_t)lesser((uint64_t)live / PARTS_OF_LIVE, MOST_BATCHED) : -MOST_BATCHED;
}

/* Other threads' peaks and the log of sizes leave out what a batch holds, so that must stay little.
 */
void context_begin_batch(struct batch *batch, uint32_t id, uint32_t room) {
  enum { PARTS_OF_PEAK = 64 };
  const struct context *context = &contexts[id];
  struct segment_context *entry = context->entry;
  batch->context = id;
  batch->most_bytes =
      (int32_t)lesser(greater(PEEK(entry->peak_bytes) / PARTS_OF_PEAK, BATCH_BYTES), MOST_BATCHED);
  batch->least = (struct live_amount){least_change(PEEK(context->small_blocks)),
                                      least_change(PEEK(context->large_bytes))};
  batch->room = room;
  if (room > 1 && !PEEK(entry->is_batched)) POKE(entry->is_batched, true);
}

static uint64_t bytes_with(const struct context *context, int64_t large_bytes, int64_t small_blocks,
                           struct live_amount more) {
  return bytes_of(context, large_bytes + more.large_bytes, small_blocks + more.blocks);
}

void context_settle(struct batch *batch) {
  if (batch->room == 0) return;
  struct context *context = &contexts[batch->context];
  struct segment_context *entry = context->entry;
  int64_t large = ADD(context->large_bytes, batch->now.large_bytes) - batch->now.large_bytes;
  int64_t small = ADD(context->small_blocks, batch->now.blocks) - batch->now.blocks;
  if (batch->allocations || batch->large_allocations) {
    ADD(context->small_bytes, batch->bytes);
    ADD(context->small_allocations, batch->allocations);
    ADD(entry->allocations, batch->allocations + batch->large_allocations);
    ADD(entry->allocated_bytes, batch->bytes + batch->large_bytes);
    raise_to(&entry->largest_block, batch->largest);
    raise_to(&entry->peak_bytes, bytes_with(context, large, small, batch->at_most_blocks));
    raise_to(&entry->peak_bytes, bytes_with(context, large, small, batch->at_most_bytes));
  }
  set_live_bytes(entry, bytes_with(context, large, small, batch->now));
  *batch = (struct batch){.context = batch->context};
}
