/* The runtime's side of parlance.h.
 *
 * What the program declares comes first in every node: its phase, then its sentences. That part is
 * the root, and changing it moves all the thread's active calls onto the new one. */
#include "maprt/adaptors/annotations.h"

#include "maprt/interpose.h"
#include "maprt/names.h"
#include "maprt/pieces.h"
#include "maprt/sas.h"
#include "maprt/trace.h"
#include "maprt/waits.h"
#include "parlance.h"

#include <string.h>

static bool is_declared(uint32_t node, enum name_kind kind) {
  return node && gate_traits[sas_nodes[node].gate] == name_traits(kind);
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
  return sas_child(rebase(sas_nodes[node].parent, is_base, base), sas_nodes[node].gate);
}

static uint32_t current_root(void) { return ancestor(sas_current(&local.probes), is_root); }

static void set_root(uint32_t root) {
  struct __parlance_thread *probes = &local.probes;
  uint32_t old_below = 0, new_below = 0;
  for (unsigned i = 0; i < probes->depth && i <= __parlance_max_depth; i++) {
    if (!(probes->sentences[i] & SAS_INTERNED)) continue;
    uint32_t old = probes->sentences[i] & ~SAS_INTERNED;
    bool extends = old_below && sas_nodes[old].parent == old_below && !is_root(old);
    new_below = extends ? sas_child(new_below, sas_nodes[old].gate) : rebase(old, is_root, root);
    old_below = old;
    probes->sentences[i] = new_below | SAS_INTERNED;
  }
  probes->root = root;
}

static void name_array(const void *begin, size_t bytes, const char *name) {
  struct thread *thread = begin && bytes && name && *name ? runtime_enter() : NULL;
  if (!thread) return;
  uint32_t id = name_intern(NAME_ARRAY, name, 0);
  if (id)
    pieces_add(thread,
               (struct extent){(uintptr_t)begin, bytes, context_of_name(name_gate(id), id)});
  runtime_leave();
}

void annotations_start_phase(const char *name) {
  uint32_t id = name && *name ? name_intern(NAME_PHASE, name, 0) : 0;
  uint32_t gate = id ? name_gate(id) : 0;
  if (is_tracing() && local.thread)
    trace_add(local.thread,
              (struct segment_event){EVENT_PHASE, .object = id, .begin = waits_now()});
  set_root(rebase(current_root(), is_phase_or_nothing, gate ? sas_child(0, gate) : 0));
}

static void start_phase(const char *name) {
  if (!runtime_enter()) return;
  annotations_start_phase(name);
  runtime_leave();
}

static unsigned declare(const char *level, const char *verb, const char *noun) {
  enum { WORD_SIZE = 160 };
  const char *words[] = {level, verb, noun};
  char text[3 * WORD_SIZE], *end = text;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    if (!words[i] || !*words[i]) return 0;
    for (size_t k = 0; words[i][k] && k < WORD_SIZE - 1; k++)
      *end++ = words[i][k] == '\t' ? ' ' : words[i][k];
    *end++ = '\t';
  }
  end[-1] = '\0';
  if (!runtime_enter()) return 0;
  uint32_t gate = name_gate(name_intern(NAME_SENTENCE, text, 0));
  runtime_leave();
  return gate;
}

static unsigned begin_sentence(unsigned sentence) {
  if (!runtime_enter()) return 0;
  uint32_t outer = current_root(), node = outer;
  /* A sentence that is active already stays so, with those after it. */
  while (node && sas_nodes[node].gate != sentence) node = sas_nodes[node].parent;
  if (!node && gates_hold(sentence) && gate_traits[sentence] == name_traits(NAME_SENTENCE))
    set_root(sas_child(outer, sentence));
  runtime_leave();
  return outer;
}

static void end_sentence(unsigned outer) {
  if (!runtime_enter()) return;
  if (outer < MAX_NODES && is_root(outer))
    set_root(rebase(outer, is_phase_or_nothing, ancestor(current_root(), is_phase_or_nothing)));
  runtime_leave();
}

EXPORTED const struct parlance_runtime parlance_runtime_1 = {name_array, start_phase, declare,
                                                             begin_sentence, end_sentence};
