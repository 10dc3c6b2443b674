/* The cells of the address map, and the lookup in them, which the requests' quick path inlines. */
#ifndef PARLANCE_MAPRT_SHADOW_SHADOW_CELLS_H
#define PARLANCE_MAPRT_SHADOW_SHADOW_CELLS_H

#include "maprt/shadow/shadow.h"
#include "maprt/shadow/small_statics.h"

enum {
  ADDRESS_BITS = 48,
  LEAF_BITS = 28,
  LEAVES = 1 << (ADDRESS_BITS - LEAF_BITS),
  LARGE_BITS = 16,
  MEDIUM_BITS = 9,
  SMALL_BITS = 4,
  PATCH_BITS = LARGE_BITS - 6,
  LARGE_CELL = 1 << LARGE_BITS,
  MEDIUM_CELL = 1 << MEDIUM_BITS,
  SMALL_CELL = 1 << SMALL_BITS,
  PATCH = 1 << PATCH_BITS,
};

/* Suballocations are kept as blocks at their address plus this, which no program's memory has. */
#define SUBALLOCATION_PLANE ((uintptr_t)1 << (ADDRESS_BITS - 1))

/* A block of the two coarser levels is at least as long as their cells. A cell therefore meets at
 * most one that starts in it, and one that comes in from before. */
union medium_start {
  struct {
    uint32_t owner : 16, offset : MEDIUM_BITS, present : 1, live : 1;
  };
  uint32_t bits;
};

struct medium_cell {
  _Alignas(uint64_t) union medium_start start;
  uint16_t incoming_owner;
  uint16_t incoming_bytes; /* from the start of this cell to the end of that block */
};

enum finer_level { HAS_SMALL = 1, HAS_MEDIUM = 2, HAS_SMALL_STATICS = 4, HAS_SUBALLOCATIONS = 8 };

struct large_cell {
  uintptr_t start_begin; /* zero if none */
  uintptr_t start_end;
  uintptr_t incoming_end;
  uint16_t start_owner;
  uint16_t incoming_owner;
  bool start_live;
  uint8_t finer_levels;
};

struct leaf {
  struct large_cell large[1 << (LEAF_BITS - LARGE_BITS)];
  uintptr_t incoming_begins[1 << (LEAF_BITS - LARGE_BITS)]; /* apart, as lookups need none */
  /* For each large cell, a bit for each patch whose small cells may have an owner. Among
   * suballocations, which have no such cells, it says that one may start in the patch. */
  uint64_t small_patches[1 << (LEAF_BITS - LARGE_BITS)];
  /* Each is an owner. They are many, so a leaf has none before its first small block. */
  uint16_t *small;
  struct medium_cell medium[1 << (LEAF_BITS - MEDIUM_BITS)];
};

extern HIDDEN struct leaf *shadow_leaves[LEAVES];

static FAST_PATH struct leaf *leaf_of(uintptr_t address) {
  return address >> ADDRESS_BITS ? NULL : LOAD(shadow_leaves[address >> LEAF_BITS]);
}

/* Where `leaf_of` has found one. A thread that lost the race to create it may still be trying. */
static FAST_PATH struct leaf *known_leaf(uintptr_t address) {
  return PEEK(shadow_leaves[address >> LEAF_BITS]);
}

static FAST_PATH size_t cell_index(uintptr_t address, int bits) {
  return (address & ((1 << LEAF_BITS) - 1)) >> bits;
}

static FAST_PATH struct large_cell *large_at(uintptr_t address) {
  return &known_leaf(address)->large[cell_index(address, LARGE_BITS)];
}

static FAST_PATH struct medium_cell *medium_at(uintptr_t address) {
  return &known_leaf(address)->medium[cell_index(address, MEDIUM_BITS)];
}

/* Where the leaf has had a small block. */
static FAST_PATH uint16_t *small_in(const struct leaf *leaf, uintptr_t address) {
  return &PEEK(leaf->small)[cell_index(address, SMALL_BITS)];
}

static FAST_PATH uint16_t *small_at(uintptr_t address) {
  return small_in(known_leaf(address), address);
}

static FAST_PATH uintptr_t next_cell(uintptr_t address, uintptr_t cell) {
  return (address | (cell - 1)) + 1;
}

static FAST_PATH uint64_t *patches_at(uintptr_t address) {
  return &known_leaf(address)->small_patches[cell_index(address, LARGE_BITS)];
}

static FAST_PATH uint64_t patch_bit(uintptr_t address) {
  return (uint64_t)1 << (address >> PATCH_BITS) % (LARGE_CELL / PATCH);
}

static FAST_PATH uint32_t find_small(const struct leaf *leaf, uintptr_t address) {
  return PEEK(*small_in(leaf, address));
}

static FAST_PATH uint32_t find_medium(const struct leaf *leaf, uintptr_t address) {
  const struct medium_cell *cell = &leaf->medium[cell_index(address, MEDIUM_BITS)];
  union medium_start start = {.bits = LOAD(cell->start.bits)};
  uintptr_t offset = address % MEDIUM_CELL;
  if (start.present && offset >= start.offset) return start.owner;
  return offset < PEEK(cell->incoming_bytes) ? PEEK(cell->incoming_owner) : 0;
}

/* Blind to suballocations. Where the cell has any of the `rare` levels, the answer is just zero. */
static FAST_PATH uint32_t find_in_leaf(const struct leaf *leaf, uintptr_t address, unsigned rare) {
  const struct large_cell *cell = &leaf->large[cell_index(address, LARGE_BITS)];
  unsigned levels = LOAD(cell->finer_levels);
  if (levels) {
    uint32_t owner;
    if (UNLIKELY(levels & rare)) return 0;
    if (levels & HAS_SMALL_STATICS & ~rare && (owner = small_statics_find(address))) return owner;
    if (levels & HAS_SMALL && (owner = find_small(leaf, address))) return owner;
    if (levels & HAS_MEDIUM && (owner = find_medium(leaf, address))) return owner;
  }
  if (PEEK(cell->start_begin) - 1 < address) return PEEK(cell->start_owner);
  return address < PEEK(cell->incoming_end) ? PEEK(cell->incoming_owner) : 0;
}

static FAST_PATH uint32_t find_owner(uintptr_t address) {
  const struct leaf *leaf = leaf_of(address);
  if (!leaf) return 0;
  if (UNLIKELY(PEEK(large_at(address)->finer_levels) & HAS_SUBALLOCATIONS)) {
    const struct leaf *plane = leaf_of(address + SUBALLOCATION_PLANE);
    uint32_t owner = plane ? find_in_leaf(plane, address + SUBALLOCATION_PLANE, 0) : 0;
    if (owner) return owner;
  }
  return find_in_leaf(leaf, address, 0);
}

#endif
