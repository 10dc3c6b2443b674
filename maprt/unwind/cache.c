/* Adds walks to the cache, the newest first in its set. */
#include "maprt/unwind/cache.h"

static bool have_same_places(const struct walk_shape *one, const struct walk_shape *other) {
  for (unsigned i = 0; i < CACHED_STEPS; i++)
    if (one->places[i] != other->places[i]) return false;
  return true;
}

static void copy_shape(struct walk_shape *to, const struct walk_shape *from) {
  struct walk_shape keyless = *from;
  keyless.key = 0;
  POKE(to->key, 0);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  *to = keyless;
  STORE(to->key, from->key);
}

static void add_shape(struct walk_shape *set, const struct walk_shape *shape) {
  for (unsigned way = 0; way < SHAPE_WAYS; way++)
    if (set[way].key == shape->key && have_same_places(&set[way], shape)) return;
  for (unsigned way = SHAPE_WAYS - 1; way > 0; way--) copy_shape(&set[way], &set[way - 1]);
  copy_shape(&set[0], shape);
}

void unwind_cache_add(struct thread *thread, uintptr_t start, uint64_t key,
                      const uintptr_t *const places[], unsigned count,
                      struct walk_outcome outcome) {
  const uintptr_t *first = (const uintptr_t *)start;
  if (count == 0 || places[0] < first || places[count - 1] - first > UINT16_MAX) return;
  struct walk_shape shape;
  shape.key = key;
  for (unsigned i = 0; i < CACHED_STEPS; i++)
    shape.places[i] = (uint16_t)(places[i < count ? i : 0] - first);
  shape.latest = (struct known_outcome){hash_of_stack(&shape, start), outcome};
  add_shape(shapes_for(thread, key), &shape);
  struct known_outcome *set = outcomes_for(thread, shape.latest.hash);
  if (set[0].hash != shape.latest.hash) copy_outcome(&set[1], set[0]);
  copy_outcome(&set[0], shape.latest);
}
