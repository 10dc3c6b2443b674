/* Numbers a unit's slots, the same way each time that it is loaded, and opens them. */
#include "maprt/counting/units.h"

#include "maprt/counting/focus.h"
#include "maprt/counting/requests.h"
#include "maprt/memory/arrays.h"
#include "maprt/sas/slots.h"

enum { MAX_UNITS = 1 << 15 };

static struct segment_unit units[MAX_UNITS];
/* Only ever compared, since a module may be unloaded. */
static struct whereabouts {
  uintptr_t unit, slots, checks, check_bytes;
} places[MAX_UNITS];
uint32_t unit_count;
static struct series entries = {.kind = CHUNK_UNITS, .entry_size = sizeof(struct segment_unit)};

void units_rewrite(void) {
  series_restart(&entries);
  for (uint32_t i = 0; i < unit_count; i++) series_add(&entries, &units[i]);
}

bool units_hold(uintptr_t address) {
  for (uint32_t i = 0; i < unit_count; i++)
    if (address - places[i].slots < units[i].slot_count * sizeof(struct __parlance_slot) ||
        address - places[i].checks < places[i].check_bytes ||
        address - places[i].unit < sizeof(struct __parlance_unit))
      return true;
  return false;
}

static uint32_t first_slot_of(const struct __parlance_unit *unit, uintptr_t address,
                              uint32_t module) {
  for (uint32_t i = 0; i < unit_count; i++)
    if (units[i].unit_id == unit->id && units[i].slot_count == unit->slot_count)
      return units[i].first_slot;
  uint32_t first =
      unit_count < MAX_UNITS ? slots_number(unit->traits, unit->slot_count + unit->check_count) : 0;
  if (!first) return 0;
  units[unit_count] = (struct segment_unit){unit->id, module, first, (uint32_t)unit->slot_count, 0};
  places[unit_count] =
      (struct whereabouts){address, (uintptr_t)unit->slots, (uintptr_t)unit->checks,
                           unit->check_count * sizeof *unit->checks};
  if (!series_add(&entries, &units[unit_count])) return 0;
  unit_count++;
  return first;
}

uint32_t unit_list(const struct __parlance_unit *unit, uintptr_t address, uint32_t module) {
  uint32_t first = first_slot_of(unit, address, module);
  if (!first) {
    segment_count_loss(LOSS_RECORDS);
    return 0;
  }
  LOG("unit %016lx of module %u has %lu slots from %u", unit->id, module, unit->slot_count, first);
  for (const struct __parlance_static_array *array = unit->static_arrays; array && array->size;
       array++)
    arrays_add_static(first + (uint32_t)array->slot, (uintptr_t)array->begin, array->size);
  return first;
}

bool unit_number(struct __parlance_unit *unit, uint32_t module) {
  ASSERT(local.busy);
  if (unit->version != __parlance_probes_version || unit->request) return false;
  uint32_t first = unit_list(unit, (uintptr_t)unit, module);
  if (!first) return false;
  unit->thread = local_offset(&local.probes);
  unit->tallies = local_offset(local.probes.tallies);
  unit->request = request_serve;
  unit->preserving_request = request_preserving;
  for (uint32_t i = 0; i < unit->slot_count; i++) unit->slots[i].id = first + i;
  for (uint32_t i = 0; i < unit->check_count; i++)
    unit->checks[i].id = first + (uint32_t)unit->slot_count + i;
  return true;
}

void unit_open(struct __parlance_unit *unit, uint32_t module) {
  for (uint32_t i = 0; i < unit->slot_count; i++) STORE(unit->slots[i].state, SLOT_OPEN);
  focus_add_unit(unit, module);
}
