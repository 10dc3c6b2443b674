/* Short cuts through the address map for small blocks, which programs allocate by the million.
 * They have no branch on a block's size or alignment, since no processor could predict one. */
#ifndef PARLANCE_MAPRT_SHADOW_SMALL_BLOCKS_H
#define PARLANCE_MAPRT_SHADOW_SMALL_BLOCKS_H

#include "maprt/shadow/shadow_cells.h"

enum { CELLS_COMPARED = 16 };

static FAST_PATH uint32_t start_flag(uintptr_t begin) {
  return (uint32_t)(begin & HALF_CELL) * (UPPER_HALF / HALF_CELL);
}

/* The owner of the small block that starts here. Zero if it takes the whole map to say. */
static FAST_PATH uint32_t small_block_owner(uintptr_t begin) {
  const struct leaf *leaf = leaf_of(begin);
  if (UNLIKELY(!leaf)) return 0;
  /* Looking at the cells of memory that has no small blocks would fault their pages in. */
  if (UNLIKELY(!(PEEK(leaf->large[cell_index(begin, LARGE_BITS)].finer_levels) & HAS_SMALL)))
    return 0;
  uint32_t owner = PEEK(leaf->small[cell_index(begin, SMALL_BITS)]) ^ start_flag(begin);
  return owner <= SHADOW_MAX_SMALL_OWNER ? owner : 0;
}

/* Whether the map already has this block, as it does when an allocator hands a context the memory
 * that the same context has just given back. The size is under SHADOW_SMALL_LIMIT. */
static FAST_PATH bool small_block_is_mapped(uintptr_t begin, size_t size, uint32_t owner) {
  const struct leaf *leaf = leaf_of(begin);
  size_t index = cell_index(begin, SMALL_BITS);
  if (UNLIKELY(!leaf || index + CELLS_COMPARED >= sizeof leaf->small / sizeof *leaf->small ||
               owner > SHADOW_MAX_SMALL_OWNER))
    return false;
  const uint16_t *cells = &leaf->small[index];
  size_t last = begin % SMALL_CELL + size - (size != 0);
  size_t whole = (last + HALF_CELL) / SMALL_CELL; /* cells whose upper half it reaches */
  uint32_t missing = ~match_16_cells(cells + 1, owner) & ((1U << whole) - 1) >> 1;
  uint32_t end = PEEK(cells[last / SMALL_CELL]);
  bool has_end = (end & UPPER_HALF) | ((end & ~LOWER_HALF) == owner);
  return (PEEK(cells[0]) == (owner | start_flag(begin))) & (missing == 0) & has_end;
}

#endif
