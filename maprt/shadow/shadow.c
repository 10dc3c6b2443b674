/* The levels of the address map.
 *
 * A lookup tries the finest level first, so a new block wins over dead ones of coarser levels. It
 * wipes the finer levels under it, to win over those too. Neighbours may be added by different
 * threads at once, so a cell that two of them share is changed only by compare-and-swap. */
#include "maprt/shadow/shadow.h"

#include "maprt/os/log.h"
#include "maprt/shadow/small_blocks.h"

struct leaf *shadow_leaves[LEAVES];

static SLOW_PATH bool create_leaf(struct leaf **place) {
  struct leaf *none = NULL;
  struct leaf *leaf = system_reserve(sizeof *leaf);
  if (leaf && !REPLACE(*place, &none, leaf)) system_release(leaf, sizeof *leaf);
  return leaf != NULL;
}

/* The byte at `end` is included, for the cell after a block's first. */
static FAST_PATH bool provide_leaves(uintptr_t begin, uintptr_t end) {
  if (end < begin || end >> ADDRESS_BITS) return false;
  for (uintptr_t i = begin >> LEAF_BITS; i <= end >> LEAF_BITS; i++)
    if (UNLIKELY(!LOAD(shadow_leaves[i])) && !create_leaf(&shadow_leaves[i])) return false;
  return true;
}

static FAST_PATH void note_level(uintptr_t address, enum finer_level level) {
  uint8_t *levels = &large_at(address)->finer_levels;
  if (UNLIKELY(!(PEEK(*levels) & level))) __atomic_or_fetch(levels, level, __ATOMIC_RELEASE);
}

static SLOW_PATH bool create_small_cells(struct leaf *leaf) {
  size_t size = sizeof *leaf->small << (LEAF_BITS - SMALL_BITS);
  uint16_t *none = NULL, *cells = system_reserve(size);
  if (cells && !REPLACE(leaf->small, &none, cells)) system_release(cells, size);
  return cells != NULL;
}

static bool paint_small(uintptr_t begin, uintptr_t end, uint16_t owner) {
  for (uintptr_t at = begin; at < end; at = next_cell(at, PATCH)) {
    struct leaf *leaf = known_leaf(at);
    if (!has_patches(leaf, at, patch_bit(at))) {
      if (!LOAD(leaf->small) && !create_small_cells(leaf)) return false;
      note_level(at, HAS_SMALL);
      __atomic_or_fetch(patches_at(at), patch_bit(at), __ATOMIC_RELEASE);
    }
    uintptr_t last = lesser(end, next_cell(at, PATCH)) - 1;
    fill_small_cells(small_at(at), small_cell_count(at, last), owner);
  }
  return true;
}

/* Drops a dead block that starts in the cell, between these offsets. */
static FAST_PATH void drop_medium_start(struct medium_cell *cell, uintptr_t from, uintptr_t to) {
  union medium_start old = {.bits = LOAD(cell->start.bits)};
  if (old.present && old.offset >= from && old.offset < to) REPLACE(cell->start.bits, &old.bits, 0);
}

static void paint_medium(uintptr_t begin, uintptr_t end, uint16_t owner) {
  union medium_start start = {.bits = 0};
  start.owner = owner;
  start.offset = begin % MEDIUM_CELL;
  start.present = start.live = true;
  STORE(medium_at(begin)->start.bits, start.bits);
  uintptr_t at = next_cell(begin, MEDIUM_CELL);
  struct medium_cell *cell = medium_at(at);
  for (; at + MEDIUM_CELL <= end; at += MEDIUM_CELL) {
    struct medium_cell covered = {.incoming_owner = owner, .incoming_bytes = (uint16_t)(end - at)};
    __atomic_store(cell, &covered, __ATOMIC_RELAXED);
    cell = LIKELY(cell_index(at + MEDIUM_CELL, 0)) ? cell + 1 : medium_at(at + MEDIUM_CELL);
  }
  /* A neighbour may start in the last one. */
  POKE(cell->incoming_owner, owner);
  POKE(cell->incoming_bytes, (uint16_t)(end - at));
  drop_medium_start(cell, 0, end - at);
}

static void wipe_medium(uintptr_t begin, uintptr_t end) {
  for (uintptr_t at = begin & -(uintptr_t)MEDIUM_CELL; at < end; at += MEDIUM_CELL) {
    struct medium_cell *cell = medium_at(at);
    uintptr_t from = begin > at ? begin - at : 0;
    if (PEEK(cell->incoming_bytes) > from) POKE(cell->incoming_bytes, 0);
    drop_medium_start(cell, 0, end - at); /* any block that starts before `from` runs into ours */
  }
}

/* Within one large cell. */
static FAST_PATH void wipe_small(uintptr_t begin, uintptr_t end) {
  begin = next_cell(begin - 1, SMALL_CELL); /* the bytes before may be a neighbour's */
  if (begin >= end) return;
  uint64_t met = 2 * patch_bit(end - 1) - patch_bit(begin), emptied = 0;
  for (uint64_t left = LOAD(*patches_at(begin)) & met; left; left &= left - 1) {
    uintptr_t patch = (begin & -(uintptr_t)LARGE_CELL) + (uintptr_t)__builtin_ctzll(left) * PATCH;
    uintptr_t from = greater(begin, patch), to = lesser(end, patch + PATCH);
    fill_small_cells(small_at(from), small_cell_count(from, to - 1), 0);
    if (to - from == PATCH) emptied |= patch_bit(patch);
  }
  if (emptied) __atomic_and_fetch(patches_at(begin), ~emptied, __ATOMIC_RELAXED);
}

static void wipe_levels(uintptr_t begin, uintptr_t end, unsigned wanted) {
  for (uintptr_t at = begin; at < end; at = next_cell(at, LARGE_CELL)) {
    unsigned levels = leaf_of(at) ? PEEK(large_at(at)->finer_levels) & wanted : 0;
    if (!levels) continue;
    uintptr_t stop = lesser(end, next_cell(at, LARGE_CELL));
    if (levels & HAS_SMALL) wipe_small(at, stop);
    if (levels & HAS_MEDIUM) wipe_medium(at, stop);
    if (levels & HAS_SMALL_STATICS) small_statics_erase(at, stop);
    if (stop - at == LARGE_CELL)
      __atomic_and_fetch(&large_at(at)->finer_levels, ~levels, __ATOMIC_RELAXED);
  }
}

static void drop_large_start(struct large_cell *cell, uintptr_t end) {
  uintptr_t old = LOAD(cell->start_begin);
  if (old && old < end) REPLACE(cell->start_begin, &old, 0);
}

static void paint_large(uintptr_t begin, uintptr_t end, uint16_t owner) {
  struct large_cell *cell = large_at(begin);
  POKE(cell->start_end, end);
  POKE(cell->start_owner, owner);
  POKE(cell->start_live, true);
  STORE(cell->start_begin, begin);
  for (uintptr_t at = next_cell(begin, LARGE_CELL); at < end; at += LARGE_CELL) {
    cell = large_at(at);
    POKE(cell->incoming_owner, owner);
    POKE(cell->incoming_end, end);
    POKE(leaf_of(at)->incoming_begins[cell_index(at, LARGE_BITS)], begin);
    drop_large_start(cell, end);
  }
}

bool shadow_add(uintptr_t begin, size_t size, uint32_t owner) {
  uintptr_t end = begin + (size ? size : 1);
  if (!provide_leaves(begin, end)) return false;
  if (size < SHADOW_SMALL_LIMIT) return paint_small(begin, end, owner);
  if (size < LARGE_CELL) {
    wipe_levels(begin, end, HAS_SMALL);
    note_level(begin, HAS_MEDIUM);
    note_level(end - 1, HAS_MEDIUM);
    paint_medium(begin, end, owner);
  } else {
    wipe_levels(begin, end, HAS_SMALL | HAS_MEDIUM);
    paint_large(begin, end, owner);
  }
  return true;
}

bool shadow_add_exactly(uintptr_t begin, size_t size, uint32_t owner) {
  ASSERT(owner <= UINT16_MAX);
  if (size >= SHADOW_SMALL_LIMIT) return shadow_add(begin, size, owner);
  if (size == 0 || !provide_leaves(begin, begin + size)) return false;
  note_level(begin, HAS_SMALL_STATICS);
  note_level(begin + size - 1, HAS_SMALL_STATICS);
  return small_statics_add(begin, begin + size, owner);
}

struct shadow_block shadow_remove(uintptr_t begin) {
  if (!leaf_of(begin)) return (struct shadow_block){0, 0};
  struct large_cell *large = large_at(begin);
  if (PEEK(large->start_begin) == begin && PEEK(large->start_live)) {
    POKE(large->start_live, false);
    return (struct shadow_block){PEEK(large->start_owner), PEEK(large->start_end) - begin};
  }
  if (!(PEEK(large->finer_levels) & HAS_MEDIUM)) return (struct shadow_block){0, 0};
  union medium_start start = {.bits = LOAD(medium_at(begin)->start.bits)};
  if (!start.live || start.offset != begin % MEDIUM_CELL) return (struct shadow_block){0, 0};
  start.live = false;
  STORE(medium_at(begin)->start.bits, start.bits);
  uintptr_t next = next_cell(begin, MEDIUM_CELL);
  return (struct shadow_block){start.owner, next - begin + PEEK(medium_at(next)->incoming_bytes)};
}

static void erase_large(uintptr_t begin, uintptr_t end) {
  for (uintptr_t at = begin; at < end; at = next_cell(at, LARGE_CELL)) {
    if (!leaf_of(at)) continue;
    struct large_cell *cell = large_at(at);
    if (PEEK(cell->incoming_end) > at) POKE(cell->incoming_end, at);
    drop_large_start(cell, end);
  }
}

void shadow_erase(uintptr_t begin, size_t size) {
  wipe_levels(begin, begin + size, HAS_SMALL | HAS_MEDIUM | HAS_SMALL_STATICS);
  erase_large(begin, begin + size);
}

uint32_t shadow_find(uintptr_t address) { return find_owner(address); }

static struct extent medium_extent(uintptr_t address, uint32_t owner) {
  uintptr_t at = address & -(uintptr_t)MEDIUM_CELL;
  for (; leaf_of(at) && address - at < LARGE_CELL + MEDIUM_CELL; at -= MEDIUM_CELL) {
    union medium_start start = {.bits = LOAD(medium_at(at)->start.bits)};
    if (!start.present || at + start.offset > address) continue;
    uintptr_t begin = at + start.offset, next = at + MEDIUM_CELL;
    uintptr_t end = next + PEEK(medium_at(next)->incoming_bytes);
    if (start.owner != owner || address >= end) break;
    return (struct extent){begin, end - begin, owner};
  }
  return (struct extent){.owner = owner};
}

static struct extent large_extent(const struct leaf *leaf, uintptr_t address) {
  size_t index = cell_index(address, LARGE_BITS);
  const struct large_cell *cell = &leaf->large[index];
  uintptr_t begin = LOAD(cell->start_begin);
  if (begin && address >= begin)
    return (struct extent){begin, PEEK(cell->start_end) - begin, PEEK(cell->start_owner)};
  if (address >= PEEK(cell->incoming_end)) return (struct extent){0};
  begin = PEEK(leaf->incoming_begins[index]);
  return (struct extent){begin, PEEK(cell->incoming_end) - begin, PEEK(cell->incoming_owner)};
}

struct extent shadow_extent(uintptr_t address) {
  const struct leaf *leaf = leaf_of(address);
  if (!leaf) return (struct extent){0};
  unsigned levels = LOAD(large_at(address)->finer_levels);
  const struct small_static *array = levels & HAS_SMALL_STATICS ? small_static_at(address) : NULL;
  if (array) return (struct extent){PEEK(array->begin), PEEK(array->size), PEEK(array->owner)};
  uint32_t owner = levels & HAS_SMALL ? find_small(leaf, address) : 0;
  if (owner) return (struct extent){.owner = owner};
  owner = levels & HAS_MEDIUM ? find_medium(leaf, address) : 0;
  return owner ? medium_extent(address, owner) : large_extent(leaf, address);
}

/* None overlap, so each is painted and erased at its own level alone. */
static bool paint_suballocation(uintptr_t begin, size_t size, uint32_t owner) {
  if (size < LARGE_CELL) return shadow_add_exactly(begin, size, owner);
  if (!provide_leaves(begin, begin + size)) return false;
  paint_large(begin, begin + size, (uint16_t)owner);
  return true;
}

static void erase_suballocation(uintptr_t begin, size_t size) {
  if (size < SHADOW_SMALL_LIMIT)
    small_statics_erase(begin, begin + size);
  else if (size < LARGE_CELL)
    wipe_medium(begin, begin + size);
  else
    erase_large(begin, begin + size);
}

/* Only a small static fits between the two ends of a medium cell. */
static struct extent first_within_cell(uintptr_t begin, uintptr_t end) {
  struct extent first = shadow_extent(begin);
  if (first.size || !leaf_of(begin)) return first;
  bool has_small_statics = PEEK(large_at(begin)->finer_levels) & HAS_SMALL_STATICS;
  const struct small_static *array = has_small_statics ? small_statics_first(begin, end) : NULL;
  if (array) return (struct extent){PEEK(array->begin), PEEK(array->size), PEEK(array->owner)};
  return shadow_extent(end - 1);
}

static struct extent first_within_patch(uintptr_t begin, uintptr_t end) {
  struct extent first = {0};
  for (uintptr_t at = begin; at < end && !first.size; at = next_cell(at, MEDIUM_CELL))
    first = first_within_cell(at, lesser(next_cell(at, MEDIUM_CELL), end));
  return first;
}

static void note_start(uintptr_t begin) {
  __atomic_or_fetch(patches_at(begin), patch_bit(begin), __ATOMIC_SEQ_CST);
}

bool shadow_add_suballocation(struct extent block) {
  /* A program may name memory near which the map knows no block. */
  if (!provide_leaves(block.begin, block.begin + block.size) ||
      !paint_suballocation(block.begin + SUBALLOCATION_PLANE, block.size, block.owner))
    return false;
  note_start(block.begin + SUBALLOCATION_PLANE);
  for (uintptr_t at = block.begin; at < block.begin + block.size; at = next_cell(at, LARGE_CELL))
    note_level(at, HAS_SUBALLOCATIONS);
  return true;
}

/* The bit goes before the search, so that one which another thread adds meanwhile keeps it. */
void shadow_remove_suballocation(struct extent block) {
  uintptr_t begin = block.begin + SUBALLOCATION_PLANE, patch = begin & -(uintptr_t)PATCH;
  erase_suballocation(begin, block.size);
  __atomic_and_fetch(patches_at(begin), ~patch_bit(begin), __ATOMIC_SEQ_CST);
  if (first_within_patch(patch, patch + PATCH).size) note_start(begin);
}

/* The first patch from `at` on in which one may start, or else the next large cell. */
static uintptr_t next_start(uintptr_t at) {
  uint64_t ahead = leaf_of(at) ? LOAD(*patches_at(at)) / patch_bit(at) : 0;
  if (!ahead) return next_cell(at, LARGE_CELL);
  return greater(at, (at & -(uintptr_t)PATCH) + (uintptr_t)__builtin_ctzll(ahead) * PATCH);
}

struct extent shadow_first_suballocation(uintptr_t begin, uintptr_t end) {
  if (begin >= end || begin >= SUBALLOCATION_PLANE) return (struct extent){0};
  begin += SUBALLOCATION_PLANE;
  end += SUBALLOCATION_PLANE;
  struct extent block = shadow_extent(begin);
  for (uintptr_t at = next_start(begin); at < end && !block.size;
       at = next_start(next_cell(at, PATCH)))
    block = first_within_patch(at, lesser(next_cell(at, PATCH), end));
  if (!block.size) return (struct extent){0};
  return (struct extent){block.begin - SUBALLOCATION_PLANE, block.size, block.owner};
}
