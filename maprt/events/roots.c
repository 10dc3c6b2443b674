/* Changes a thread's root, and moves all its active calls onto the new one. */
#include "maprt/events/roots.h"

#include "maprt/events/names.h"
#include "maprt/sas/sas.h"
#include "maprt/trace/trace.h"

static bool is_declared(uint32_t node, enum name_kind kind) {
  return node && slot_traits[sas_nodes[node].slot] == name_traits(kind);
}

static bool is_root(uint32_t node) {
  return !node || is_declared(node, NAME_PHASE) || is_declared(node, NAME_SENTENCE);
}

static bool is_phase_or_nothing(uint32_t node) { return !node || is_declared(node, NAME_PHASE); }

static uint32_t ancestor(uint32_t node, bool (*is_wanted)(uint32_t)) {
  while (!is_wanted(node)) node = sas_nodes[node].parent;
  return node;
}

/* The node with `base` in place of the ancestor that `is_base` finds. */
static uint32_t rebase(uint32_t node, bool (*is_base)(uint32_t), uint32_t base) {
  if (is_base(node)) return base;
  return sas_child(rebase(sas_nodes[node].parent, is_base, base), sas_nodes[node].slot);
}

static uint32_t current_root(void) { return ancestor(sas_current(&local.probes), is_root); }

static void set_root(uint32_t root) {
  ASSERT(local.busy && is_root(root));
  struct __parlance_thread *probes = &local.probes;
  uint32_t old_below = 0, new_below = 0;
  for (unsigned i = 0; i < probes->depth && i <= __parlance_max_depth; i++) {
    if (!(probes->sentences[i] & SAS_INTERNED)) continue;
    uint32_t old = probes->sentences[i] & ~SAS_INTERNED;
    bool extends = old_below && sas_nodes[old].parent == old_below && !is_root(old);
    new_below = extends ? sas_child(new_below, sas_nodes[old].slot) : rebase(old, is_root, root);
    old_below = old;
    probes->sentences[i] = new_below | SAS_INTERNED;
  }
  probes->root = root;
}

void roots_start_phase(const char *name) {
  uint32_t id = name && *name ? name_intern(NAME_PHASE, name, 0) : 0;
  uint32_t slot = id ? name_slot(id) : 0;
  if (is_tracing() && local.thread)
    trace_add(local.thread,
              (struct segment_event){EVENT_PHASE, .object = id, .begin = clock_now()});
  set_root(rebase(current_root(), is_phase_or_nothing, slot ? sas_child(0, slot) : 0));
}

uint32_t roots_begin_sentence(uint32_t sentence) {
  uint32_t outer = current_root(), node = outer;
  /* A sentence that is active already stays so, with those after it. */
  while (node && sas_nodes[node].slot != sentence) node = sas_nodes[node].parent;
  if (!node && slots_hold(sentence) && slot_traits[sentence] == name_traits(NAME_SENTENCE))
    set_root(sas_child(outer, sentence));
  return outer;
}

void roots_end_sentence(uint32_t outer) {
  if (outer < MAX_NODES && is_root(outer))
    set_root(rebase(outer, is_phase_or_nothing, ancestor(current_root(), is_phase_or_nothing)));
}
