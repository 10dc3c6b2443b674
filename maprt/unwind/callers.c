/* Interns the calls that a walk finds as nodes, and remembers the latest walks. */
#include "maprt/unwind/callers.h"

#include "maprt/counting/units.h"
#include "maprt/memory/contexts.h"
#include "maprt/sas/addresses.h"
#include "maprt/unwind/walk.h"

enum purpose { FOR_NODE, FOR_CONTEXT };

/* Deep enough for a container at -O0. A program with very many call paths gets shorter ones. */
enum { ORIGIN_CALLS = 10, CONTEXTS_PER_CALL_LESS = 1024, MANY_NODES = MAX_NODES / 2 };

static uint32_t highest_context, highest_node;

/* After a tail call out of a construct's body, a walk finds the calls that led to the construct. */
static uint32_t add_calls(uint32_t base, const uintptr_t *calls, unsigned count) {
  uint32_t node = base;
  while (count > 0) {
    uint32_t child = sas_child(node, address_slot(ADDRESS_CALL, calls[--count], 0));
    if (child > base) node = child;
  }
  if (node > PEEK(highest_node)) POKE(highest_node, node);
  return node;
}

static unsigned calls_for_node(void) {
  return PEEK(highest_node) < MANY_NODES ? MAX_WALKED_CALLS : 1;
}

static FAST_PATH bool is_still_there(const struct cached_walk *cached) {
  for (uint32_t i = 0; i < cached->count; i++)
    if (*cached->steps[i].place != cached->steps[i].address) return false;
  return true;
}

static FAST_PATH uint64_t cache_key(enum purpose purpose, uint32_t node, const void *caller) {
  return hash_word((uintptr_t)caller) + ((uint64_t)PEEK(code_epoch) << 32 | node << 1 | purpose);
}

static FAST_PATH struct cached_walk *cache_set(struct thread *thread, uintptr_t start,
                                               uint64_t key) {
  return unwind_cache_of(thread)->sets[hash_index(start + key, CACHE_SET_BITS)];
}

static FAST_PATH const struct cached_walk *recall(struct thread *thread, uintptr_t start,
                                                  uint64_t key) {
  const struct cached_walk *set = cache_set(thread, start, key);
  for (const struct cached_walk *cached = set; cached < set + CACHE_WAYS; cached++)
    if (cached->start == start && cached->key == key && is_still_there(cached)) return cached;
  return NULL;
}

static struct cached_walk *begin_caching(struct thread *thread, uintptr_t start, uint64_t key) {
  struct cached_walk *cached =
      &cache_set(thread, start, key)[unwind_cache_of(thread)->turn++ % CACHE_WAYS];
  cached->start = cached->count = 0;
  cached->key = key;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return cached;
}

static uint32_t end_caching(struct cached_walk *cached, uintptr_t start, uint32_t result) {
  cached->result = result;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  cached->start = start;
  return result;
}

static OUT_OF_LINE uint32_t learn_node(struct thread *thread, struct frame frame, uint32_t node,
                                       uint64_t key) {
  struct walk walk;
  struct cached_walk *cached = begin_caching(thread, frame.stack_pointer, key);
  walk_stack(thread, frame, calls_for_node(), &walk, cached);
  return end_caching(cached, frame.stack_pointer, add_calls(node, walk.calls, walk.count));
}

/* A thread's state goes on to another, whose stack may be shorter. */
static FAST_PATH const void *stack_top(const struct thread *thread) {
  return (const void *)(thread->stack_begin + thread->stack_size);
}

/* The walk starts in this frame, which must therefore outlive it: no tail call. */
static FAST_PATH uint32_t keeping_frame(uint32_t result) {
  AFTER_CALL(result);
  return result;
}

OUT_OF_LINE uint32_t callers_unwound_node(struct thread *thread) {
  uint32_t node = sas_current(&local.probes);
  struct frame frame = frame_here();
  uint64_t key = cache_key(FOR_NODE, node, stack_top(thread));
  const struct cached_walk *cached = recall(thread, frame.stack_pointer, key);
  return cached ? cached->result : keeping_frame(learn_node(thread, frame, node, key));
}

uint32_t callers_of_sample(const struct thread *thread, const ucontext_t *machine) {
  uint32_t node = sas_current(&local.probes);
  if (!PEEK(has_uninstrumented_code)) return node;
  struct walk walk;
  walk_stack(thread, frame_of(machine), calls_for_node(), &walk, NULL);
  return add_calls(node, walk.calls, walk.count);
}

/* How far the calls go before recursion makes one come again. */
static unsigned count_distinct(const struct walk *walk) {
  for (unsigned i = 1; i < walk->count; i++)
    for (unsigned j = 0; j < i; j++)
      if (walk->calls[j] == walk->calls[i]) return i;
  return walk->count;
}

/* Beside probes, what calls the allocator through a library is the standard library's templates. */
static bool is_uninstrumented_allocation(const struct walk *walk, const void *caller) {
  return walk->count &&
         (walk->first_owner == CODE_UNINSTRUMENTED || walk->calls[0] == (uintptr_t)caller);
}

static uint32_t find_context(const struct thread *thread, struct frame frame, const void *caller,
                             struct cached_walk *cached) {
  struct walk walk;
  uint32_t fewer = PEEK(highest_context) / CONTEXTS_PER_CALL_LESS;
  walk_stack(thread, frame, fewer < ORIGIN_CALLS ? ORIGIN_CALLS - fewer : 1, &walk, cached);
  if (!walk.count && code_at((uintptr_t)caller - 1).owner == CODE_UNINSTRUMENTED)
    walk.calls[walk.count++] = (uintptr_t)caller;
  if (!is_uninstrumented_allocation(&walk, caller)) return 0;
  /* With no probes on the stack, the sentences are those of calls that have returned. */
  uint32_t outer =
      units_exist() && !walk.is_whole ? context_origin_under(sas_current(&local.probes)) : 0;
  uint32_t context = context_of_origin(add_calls(outer, walk.calls, count_distinct(&walk)));
  if (context > PEEK(highest_context)) POKE(highest_context, context);
  return context;
}

static OUT_OF_LINE uint32_t learn_context(struct thread *thread, struct frame frame,
                                          const void *caller, uint64_t key) {
  struct cached_walk *cached = begin_caching(thread, frame.stack_pointer, key);
  return end_caching(cached, frame.stack_pointer, find_context(thread, frame, caller, cached));
}

uint32_t callers_context_of_sample(const ucontext_t *machine, const void *caller) {
  return find_context(local.thread, frame_of(machine), caller, NULL);
}

OUT_OF_LINE uint32_t callers_context(struct thread *thread, const void *caller) {
  uint32_t node = units_exist() ? sas_current(&local.probes) : 0;
  struct frame frame = frame_here();
  uint64_t key = cache_key(FOR_CONTEXT, node, caller) ^ (uintptr_t)stack_top(thread);
  const struct cached_walk *cached = recall(thread, frame.stack_pointer, key);
  return cached ? cached->result : keeping_frame(learn_context(thread, frame, caller, key));
}

static bool has_no_probes(struct construct construct) {
  enum code_owner body = construct.body ? code_at((uintptr_t)construct.body).owner : CODE_LIBRARY;
  if (body == CODE_UNINSTRUMENTED) return true;
  if (!construct.caller || body == CODE_PROBED) return false;
  enum code_owner caller = code_at((uintptr_t)construct.caller - 1).owner;
  return caller == CODE_UNINSTRUMENTED || caller == CODE_BESIDE_PROBES;
}

uint32_t callers_enter(struct thread *thread, struct construct construct) {
  if (!has_no_probes(construct)) return 0;
  if (!PEEK(has_uninstrumented_code)) POKE(has_uninstrumented_code, true);
  uintptr_t address = construct.body ? (uintptr_t)construct.body : (uintptr_t)construct.caller - 1;
  uint32_t slot =
      address_slot(ADDRESS_REGION, address, construct.kind + (construct.body ? REGION_BY_BODY : 0));
  uint32_t node = sas_child(callers_unwound_node(thread), slot);
  if (slot)
    records_add(&thread->records, (struct segment_record){RECORD_COUNT, .node = node,
                                                          .count = {slot, .executions = 1}});
  return node;
}
