/* Serves the common request in a few dozen instructions: one at an open slot, whose node, arrays
 * and records are all known. Addresses are looked up afresh each time, so a block that is freed or
 * reused has nothing to invalidate. It changes no table, so that it need not enter the runtime.
 *
 * Every register that a function here uses must be saved. So whatever is less common is in a
 * function of its own, which saves its own, and is called behind the compiler's back. */
#include "maprt/counting/record_cache.h"
#include "maprt/counting/requests.h"
#include "maprt/memory/arrays.h"
#include "maprt/sas/sas.h"
#include "maprt/shadow/shadow_cells.h"
#include "maprt/thread/budget.h"

/* These match no record, and so lead to the full path. */
enum { UNKNOWN_NODE = MAX_NODES, UNKNOWN_CONTEXT = MAX_CONTEXTS };
enum { ALL_DONE = __parlance_max_tallies, SIZE_BITS = 64 - __parlance_size_shift };

_Static_assert((int)ENTRY_ON_STACK >= MAX_SLOTS && NODE_BITS + ENTRY_NODE_SHIFT < 64,
               "an entry's key has room for its parts");

PRESERVING void quick_touch(struct pushed pushed);
PRESERVING void quick_tallies(struct pushed pushed);
PRESERVING void quick_find_record(struct cache_entry *entry, uint64_t key);
PRESERVING void quick_find_array(struct cache_entry *entry, uint64_t key, uintptr_t address);

static FAST_PATH uint32_t intern_known(unsigned long depth) {
  unsigned *sentences = local.probes.sentences;
  unsigned long known = depth;
  uint32_t node;
  do node = LIKELY(known) ? sentences[known - 1] : local.probes.root | SAS_INTERNED;
  while (!(node & SAS_INTERNED) && known--);
  for (node &= ~SAS_INTERNED; known < depth; known++) {
    node = sas_known_child(node, sentences[known]);
    if (UNLIKELY(!node)) return UNKNOWN_NODE;
    sentences[known] = node | SAS_INTERNED;
  }
  return node;
}

static FAST_PATH uint32_t known_node(uint32_t slot) {
  unsigned long depth = local.probes.depth & __parlance_max_depth;
  if (UNLIKELY(depth == 0)) return local.probes.root;
  uint32_t top = local.probes.sentences[depth - 1];
  if (LIKELY(top & SAS_INTERNED)) return top & ~SAS_INTERNED;
  return intern_known(sas_depth_around(&local.probes, (unsigned)depth, slot));
}

static FAST_PATH bool holds(const struct __parlance_stack_array *array, uintptr_t address) {
  return address - array->begin < array->size;
}

/* Leaves the entry without a record if there is none at hand. */
static FAST_PATH void fill(struct cache_entry *entry, uint64_t key, uint32_t context) {
  const struct segment_record *record =
      record_cache_find(record_cache_of(local.thread), key >> ENTRY_NODE_SHIFT,
                        (key >> ENTRY_SLOT_SHIFT) % MAX_SLOTS, context);
  STORE(entry->key, 0);
  STORE(entry->record, record ? (uint32_t)((const char *)record - (const char *)segment) : 0);
  if (LIKELY(record)) STORE(entry->key, key);
}

void quick_find_record(struct cache_entry *entry, uint64_t key) {
  stop_unwinders();
  fill(entry, key, key % ENTRY_ON_STACK);
}

static FAST_PATH void fill_from_stack(struct cache_entry *entry, uint64_t key, uintptr_t address,
                                      const struct __parlance_thread *probes) {
  uint32_t index = probes->stack_array_count & __parlance_max_stack_arrays, context = 0;
  while (index > 0 && !holds(&probes->stack_arrays[index - 1], address)) index--;
  if (index > 0) {
    uint32_t slot = probes->stack_arrays[index - 1].slot_id;
    context = slot_contexts[slot] ? slot_contexts[slot] : UNKNOWN_CONTEXT;
    entry->index = index - 1;
    key += ENTRY_ON_STACK + slot;
  }
  if (entry->key != key) fill(entry, key, context);
}

/* For addresses on any stack, in pools, and in no array. */
void quick_find_array(struct cache_entry *entry, uint64_t key, uintptr_t address) {
  stop_unwinders();
  const struct thread *thread = local.thread;
  const struct __parlance_thread *probes = thread->probes;
  uint32_t owner = address - thread->stack_begin < thread->stack_size ? 0 : find_owner(address);
  if (owner >= FIRST_STACK_OWNER) {
    thread = threads_by_index[owner - FIRST_STACK_OWNER];
    probes = LOAD(thread->probes);
    owner = probes && address - thread->stack_begin < thread->stack_size ? 0 : UNKNOWN_CONTEXT;
  }
  if (!owner)
    fill_from_stack(entry, key, address, probes);
  else if (entry->key != key + owner)
    fill(entry, key + owner, owner);
}

/* Zero if it takes more than this to tell. */
static FAST_PATH uint64_t common_array(const struct thread *thread, const struct cache_entry *entry,
                                       uintptr_t address) {
  if (address - thread->stack_begin < thread->stack_size) {
    const struct __parlance_thread *probes = thread->probes;
    const struct __parlance_stack_array *array = &probes->stack_arrays[entry->index];
    bool is_there = entry->index < probes->stack_array_count && holds(array, address);
    return LIKELY(is_there) ? (uint64_t)array->slot_id + ENTRY_ON_STACK : 0;
  }
  const struct leaf *leaf = shadow_leaves[address >> LEAF_BITS];
  return LIKELY(leaf) ? find_in_leaf(leaf, address, HAS_SUBALLOCATIONS) : 0;
}

/* Null if it is not at hand. `key` is the entry's. */
static FAST_PATH struct segment_record *known_record(const struct thread *thread,
                                                     struct cache_entry *entry, uint64_t key,
                                                     uintptr_t value) {
  uintptr_t address = value << SIZE_BITS >> SIZE_BITS;
  uint64_t array = address ? common_array(thread, entry, address) : 0;
  bool is_told = array || !address;
  if (UNLIKELY(!is_told || entry->key != key + array)) {
    if (is_told && array < FIRST_STACK_OWNER)
      CALL_PRESERVING_WITH_SUM(quick_find_record, entry, key, array);
    else
      CALL_PRESERVING(quick_find_array, entry, key, address);
    if (UNLIKELY(!entry->record)) return NULL;
  }
  struct segment_record *record = (void *)((char *)segment + entry->record);
  if (!record) __builtin_unreachable();
  return record;
}

static FAST_PATH bool may_serve(const struct thread *thread, const struct __parlance_slot *slot) {
  return LIKELY(thread) && LIKELY(thread->has_record_cache) && LIKELY(slot->state == SLOT_OPEN);
}

/* The full path says how many requests a record may lead before it wants to see one again. */
static FAST_PATH bool take_turn(struct segment_record *leader) {
  if (UNLIKELY(leader->count.requests >= leader->count.request_limit)) return false;
  leader->count.requests++;
  return true;
}

static FAST_PATH uint64_t amount_of(uintptr_t value, uint64_t count) {
  uint64_t size = value >> __parlance_size_shift;
  return count * (size ? size : 1);
}

static FAST_PATH bool serve_touch(const struct __parlance_slot *slot, const struct pushed *pushed) {
  uint32_t node = known_node(slot->id);
  struct thread *thread = local.thread;
  if (!may_serve(thread, slot)) return false;
  struct cache_entry *entry = &record_cache_of(thread)->entries[cache_entry_index(node, slot->id)];
  uint64_t key = entry_key(node, slot->id);
  OPAQUE(entry);
  OPAQUE(key);
  struct segment_record *record = known_record(thread, entry, key, pushed->value);
  if (UNLIKELY(!record || !take_turn(record))) return false;
  record->count.executions += amount_of(pushed->value, pushed->weight);
  budget_charge(account_of(thread), COST_OF_REQUEST + COST_OF_TALLY);
  return true;
}

/* Returns how many tallies are done with. */
static FAST_PATH unsigned long serve_tallies(const struct pushed *pushed) {
  unsigned long request = pushed->request - __parlance_request_tally;
  if (UNLIKELY(request & __parlance_request_mask)) return 0;
  const struct __parlance_slot *slot = (const void *)request;
  uint32_t node = known_node(slot->id);
  struct thread *thread = local.thread;
  unsigned long count = pushed->value;
  if (!may_serve(thread, slot) || UNLIKELY(count - 1 >= __parlance_max_tallies)) return 0;
  budget_charge(account_of(thread), COST_OF_REQUEST + count * COST_OF_TALLY);
  struct cache_entry *entry = &record_cache_of(thread)->entries[cache_entry_index(node, slot->id)];
  uint64_t key = entry_key(node, slot->id);
  const struct __parlance_tally *tally = thread->probes->tallies, *end = tally + count;
  for (; UNLIKELY(tally->count == 0); entry++, key += 1 << ENTRY_SLOT_SHIFT)
    if (++tally == end) return 0;
  OPAQUE(entry);
  struct segment_record *record = known_record(thread, entry, key, tally->address);
  if (UNLIKELY(!record || !take_turn(record))) return 0;
  record->count.executions += amount_of(tally->address, tally->count * pushed->weight);
  while (++tally != end) {
    entry++;
    key += 1 << ENTRY_SLOT_SHIFT;
    OPAQUE(tally);
    OPAQUE(entry);
    OPAQUE(key);
    if (UNLIKELY(tally->count == 0)) continue;
    record = known_record(thread, entry, key, tally->address);
    if (UNLIKELY(!record)) return (unsigned long)(tally - thread->probes->tallies);
    record->count.executions += amount_of(tally->address, tally->count * pushed->weight);
  }
  return ALL_DONE;
}

static FAST_PATH void finish(const struct pushed *pushed, unsigned long done) {
  CALL_PUSHING(request_finish_preserving, pushed->request, pushed->value, pushed->weight, done);
}

void quick_touch(struct pushed pushed) {
  stop_unwinders();
  if (UNLIKELY(!serve_touch((const struct __parlance_slot *)pushed.request, &pushed)))
    finish(&pushed, 0);
}

void quick_tallies(struct pushed pushed) {
  stop_unwinders();
  unsigned long done = serve_tallies(&pushed);
  if (UNLIKELY(done != ALL_DONE)) finish(&pushed, done);
}
