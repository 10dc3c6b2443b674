/* Keeps the set of slots in focus, and the units whose slots can be reached. */
#include "maprt/counting/focus.h"

#include "maprt/os/log.h"
#include "maprt/sas/slots.h"

enum { MAX_OPEN_UNITS = 1 << 15, FOCUS_BYTES = MAX_SLOTS / 8 };

uint64_t focus_changes;
static enum control_level current_level;
static uint8_t *in_focus;
static uint32_t focus_end; /* no byte from here on is set */
static struct open_unit {
  struct __parlance_unit *unit;
  uint32_t module;
} units[MAX_OPEN_UNITS];
static uint32_t unit_count;

static bool is_wanted(uint32_t first, unsigned count) {
  enum control_level level = LOAD(current_level);
  const uint8_t *bits = LOAD(in_focus);
  if (level != LEVEL_COARSE || !bits) return level == LEVEL_FULL;
  for (uint32_t id = first; id < first + count && id < MAX_SLOTS; id++)
    if (PEEK(bits[id / 8]) >> id % 8 & 1) return true;
  return false;
}

bool focus_decide(struct __parlance_slot *slot, unsigned count) {
  uint64_t changes = LOAD(focus_changes);
  bool wanted = is_wanted(slot->id, count);
  int state = LOAD(slot->state);
  if (wanted && state != SLOT_IN_DOUBT) return true;
  REPLACE(slot->state, &state, wanted ? SLOT_OPEN : SLOT_CLOSED);
  /* The decision may be one that a change has just overtaken. */
  if (LOAD(focus_changes) != changes) STORE(slot->state, SLOT_IN_DOUBT);
  return wanted;
}

void focus_add_unit(struct __parlance_unit *unit, uint32_t module) {
  if (!unit->slot_count || !tables_lock()) return;
  if (unit_count < MAX_OPEN_UNITS) units[unit_count++] = (struct open_unit){unit, module};
  tables_unlock();
}

void focus_forget_module(uint32_t module) {
  bool is_locked = tables_lock();
  for (uint32_t i = unit_count; i-- > 0;)
    if (units[i].module == module) units[i] = units[--unit_count];
  if (is_locked) tables_unlock();
}

void focus_clear(void) {
  for (uint32_t i = 0; i < focus_end; i++) POKE(in_focus[i], 0);
  focus_end = 0;
}

static void add_slot(uint32_t id) {
  POKE(in_focus[id / 8], in_focus[id / 8] | 1 << id % 8);
  if (id / 8 >= focus_end) focus_end = id / 8 + 1;
}

void focus_add_slots(const struct control_order *order) {
  if (!in_focus) STORE(in_focus, system_reserve(FOCUS_BYTES));
  for (uint32_t i = 0; in_focus && i < unit_count; i++) {
    const struct __parlance_unit *unit = units[i].unit;
    if (unit->id != (unsigned long)order->value.integer) continue;
    for (uint64_t bit = 0; bit < CONTROL_SLOTS && order->number + bit < unit->slot_count; bit++)
      if ((uint8_t)order->text[bit / 8] >> bit % 8 & 1)
        add_slot(unit->slots[order->number + bit].id % MAX_SLOTS);
  }
}

void focus_set_level(enum control_level level) {
  ASSERT(tables_are_held());
  STORE(current_level, level);
  __atomic_add_fetch(&focus_changes, 1, __ATOMIC_SEQ_CST);
  for (uint32_t i = 0; i < unit_count; i++) {
    struct __parlance_unit *unit = units[i].unit;
    for (unsigned long k = 0; k < unit->slot_count; k++) STORE(unit->slots[k].state, SLOT_IN_DOUBT);
  }
}
