/* Serves the common request in a few dozen instructions: one at an open gate, whose node, arrays
 * and records are all known. It calls nothing, so that it saves few registers, and changes only
 * single words, so that it may be interrupted anywhere. Addresses are looked up afresh each time,
 * so a block that is freed or reused has nothing to invalidate. */
#include "maprt/arrays.h"
#include "maprt/requests.h"
#include "maprt/sas.h"
#include "maprt/shadow_cells.h"
#include "maprt/thinning.h"

/* As a node or a context, this matches no record, and so leads to the full path. */
enum { UNKNOWN = 1 << 30 };
enum { ALL_DONE = 1 << TALLY_COUNT_BITS };

static FAST_PATH uint32_t intern_known(unsigned long depth) {
  unsigned *sentences = local.probes.sentences;
  unsigned long known = depth;
  uint32_t node;
  do node = known ? sentences[known - 1] : local.probes.root | SAS_INTERNED;
  while (!(node & SAS_INTERNED) && known--);
  for (node &= ~SAS_INTERNED; known < depth; known++) {
    node = sas_known_child(node, sentences[known]);
    if (UNLIKELY(!node)) return UNKNOWN;
    sentences[known] = node | SAS_INTERNED;
  }
  return node;
}

static FAST_PATH uint32_t known_node(uint32_t gate) {
  unsigned depth = local.probes.depth & __parlance_max_depth;
  if (UNLIKELY(depth == 0)) return local.probes.root;
  uint32_t top = local.probes.sentences[depth - 1];
  if (LIKELY(top & SAS_INTERNED)) return top & ~SAS_INTERNED;
  return intern_known(sas_depth_around(&local.probes, depth, gate));
}

static FAST_PATH bool holds(const struct __parlance_stack_array *array, uintptr_t address) {
  return address - array->begin < array->size;
}

static FAST_PATH uint32_t known_on_stack(const struct __parlance_thread *probes, uint8_t *hint,
                                         uintptr_t address) {
  unsigned long slot = *hint;
  if (UNLIKELY(slot >= probes->stack_array_count || !holds(&probes->stack_arrays[slot], address))) {
    slot = probes->stack_array_count & __parlance_max_stack_arrays;
    do
      if (slot-- == 0) return 0;
    while (!holds(&probes->stack_arrays[slot], address));
    *hint = (uint8_t)slot;
  }
  uint32_t context = gate_contexts[probes->stack_arrays[slot].gate_id];
  return LIKELY(context) ? context : UNKNOWN;
}

/* The address has no size in it. */
static FAST_PATH uint32_t known_context(struct thread *thread, uint32_t place, uintptr_t address) {
  const struct thread *owner = thread;
  if (address - thread->stack_begin >= thread->stack_size) {
    if (!address) return 0;
    const struct leaf *leaf = shadow_leaves[address >> LEAF_BITS];
    uint32_t found = LIKELY(leaf) ? find_in_leaf(leaf, address, UNKNOWN) : 0;
    if (LIKELY(found - 1 < FIRST_STACK_OWNER - 1) || found == UNKNOWN) return found;
    if (found) owner = thread_slots[found - FIRST_STACK_OWNER];
    if (found && address - owner->stack_begin >= owner->stack_size) return UNKNOWN;
  }
  const struct __parlance_thread *probes = LOAD(owner->probes);
  if (UNLIKELY(!probes)) return UNKNOWN;
  return known_on_stack(probes, &thread->shortcuts.stack_slots[place], address);
}

static FAST_PATH bool may_serve(const struct thread *thread, const struct __parlance_gate *gate) {
  return thread && gate->offset == thinning_open_offset();
}

/* The full path says how many requests a record may lead before it wants to see one again. */
static FAST_PATH bool take_turn(struct segment_record *leader) {
  if (UNLIKELY(leader->events >= leader->offset)) return false;
  leader->events++;
  return true;
}

static FAST_PATH bool serve_touch(const struct __parlance_gate *gate, uintptr_t value) {
  struct thread *thread = local.thread;
  if (UNLIKELY(!may_serve(thread, gate))) return false;
  uint32_t id = gate->id, node = known_node(id);
  uintptr_t address = value & ((1UL << __parlance_size_shift) - 1);
  uint32_t context = known_context(thread, id % PLACES, address);
  struct segment_record *record = shortcuts_find(&thread->shortcuts, node, id, context);
  if (UNLIKELY(!record || !take_turn(record))) return false;
  uint64_t size = value >> __parlance_size_shift;
  record->amount += size ? size : 1;
  return true;
}

static FAST_PATH struct segment_record *known_record(struct thread *thread, uint32_t node,
                                                     uint32_t gate, uintptr_t address) {
  struct shortcuts *shortcuts = &thread->shortcuts;
  uint32_t place = shortcut_place(node, gate);
  uint32_t context = known_context(thread, place, address);
  struct segment_record *record = shortcuts->by_place[place];
  if (LIKELY(shortcut_leads_to(record, node_and_context(node, context), gate))) return record;
  return shortcuts->by_place[place] = shortcuts_find(shortcuts, node, gate, context);
}

/* Returns how many tallies are done with. */
static FAST_PATH unsigned long serve_tallies(unsigned long request, unsigned long value) {
  const struct __parlance_gate *gate = (const void *)(request - __parlance_request_tally);
  struct thread *thread = local.thread;
  unsigned long count = value & ((1 << TALLY_COUNT_BITS) - 1);
  if (UNLIKELY((request & __parlance_request_mask) != __parlance_request_tally ||
               !may_serve(thread, gate) || count > __parlance_max_tallies))
    return 0;
  local.countdowns[0] = 0;
  uint32_t first = gate->id, node = known_node(first);
  bool has_leader = false;
  for (unsigned long i = 0; i < count; i++) {
    const struct __parlance_tally *tally = &local.probes.tallies[i];
    if (tally->count == 0) continue;
    struct segment_record *record = known_record(
        thread, node, first + (uint32_t)i, tally->address & ((1UL << __parlance_size_shift) - 1));
    if (UNLIKELY(!record)) return has_leader ? i : 0;
    if (!has_leader && !take_turn(record)) return 0;
    has_leader = true;
    uint64_t size = tally->address >> __parlance_size_shift;
    record->amount += tally->count * (size ? size : 1);
  }
  return has_leader ? ALL_DONE : 0;
}

void request_serve(unsigned long request, unsigned long value) {
  unsigned long done = 0;
  if ((request & __parlance_request_mask) != __parlance_request_touch)
    done = serve_tallies(request, value);
  else if (serve_touch((const struct __parlance_gate *)request, value))
    done = ALL_DONE;
  if (done != ALL_DONE) request_finish(request, value, done);
}

/* What a probe has pushed. A structure of this size is passed on the stack, which is where the
 * functions below find it, after a jump from `request_preserving`. */
struct pushed {
  volatile unsigned long request, value, unused;
};

#define PRESERVING __attribute__((no_caller_saved_registers, aligned(CACHE_LINE)))
HIDDEN PRESERVING void quick_touch(struct pushed pushed);
HIDDEN PRESERVING void quick_tallies(struct pushed pushed);

/* The probe has moved the stack pointer behind its function's back. */
static FAST_PATH void stop_unwinders(void) {
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
  __asm__ volatile(".cfi_undefined rip");
#endif
}

/* The compiler would save every register around a call that it knew of. */
static FAST_PATH void finish(unsigned long request, unsigned long value, unsigned long done) {
  __asm__ volatile("pushq %2; pushq %1; pushq %0; call request_finish_preserving"
                   :
                   : "r"(request), "r"(value), "re"(done)
                   : "cc", "memory");
}

void quick_touch(struct pushed pushed) {
  stop_unwinders();
  if (UNLIKELY(!serve_touch((const struct __parlance_gate *)pushed.request, pushed.value)))
    finish(pushed.request, pushed.value, 0);
}

void quick_tallies(struct pushed pushed) {
  stop_unwinders();
  unsigned long done = serve_tallies(pushed.request, pushed.value);
  if (UNLIKELY(done != ALL_DONE)) finish(pushed.request, pushed.value, done);
}
