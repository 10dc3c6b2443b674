/* Short cuts through the address map for small blocks, which programs allocate by the million. */
#ifndef PARLANCE_MAPRT_SHADOW_SMALL_BLOCKS_H
#define PARLANCE_MAPRT_SHADOW_SMALL_BLOCKS_H

#include "maprt/shadow/shadow_cells.h"

/* C has no atomic store to several cells, and the processor tears none. */
typedef volatile uint64_t four_cells __attribute__((may_alias, aligned(sizeof(uint16_t))));

/* The stores overlap, which saves branches on a size that no processor could predict. */
static FAST_PATH void fill_small_cells(uint16_t *cells, size_t count, uint16_t owner) {
  if (count <= 4) {
    POKE(cells[0], owner);
    POKE(cells[(count - 1) / 2], owner);
    POKE(cells[count / 2], owner);
    POKE(cells[count - 1], owner);
    return;
  }
  uint64_t owners = owner * 0x0001000100010001U;
  size_t last = count - 4;
  for (size_t at = 0; at < count; at += 16) {
    *(four_cells *)&cells[lesser(at, last)] = owners;
    *(four_cells *)&cells[lesser(at + 4, last)] = owners;
    *(four_cells *)&cells[lesser(at + 8, last)] = owners;
    *(four_cells *)&cells[lesser(at + 12, last)] = owners;
  }
}

static FAST_PATH size_t small_cell_count(uintptr_t first, uintptr_t last) {
  return (last >> SMALL_BITS) - (first >> SMALL_BITS) + 1;
}

static FAST_PATH bool has_patches(const struct leaf *leaf, uintptr_t address, uint64_t patches) {
  return !(patches & ~LOAD(leaf->small_patches[cell_index(address, LARGE_BITS)]));
}

/* The owner of the small block that is here, or zero. Looking at the cells of memory that has no
 * small blocks would fault their pages in. */
static FAST_PATH uint32_t small_block_owner(uintptr_t begin) {
  const struct leaf *leaf = leaf_of(begin);
  return LIKELY(leaf && has_patches(leaf, begin, patch_bit(begin))) ? find_small(leaf, begin) : 0;
}

/* As `shadow_add`, where small blocks have been before; elsewhere it returns false. The size is
 * under SHADOW_SMALL_LIMIT. */
static FAST_PATH bool small_block_add(uintptr_t begin, size_t size, uint32_t owner) {
  const struct leaf *leaf = leaf_of(begin);
  uintptr_t last = begin + size - (size != 0);
  if (UNLIKELY(!leaf || (begin ^ last) >> LARGE_BITS ||
               !has_patches(leaf, begin, patch_bit(begin) | patch_bit(last))))
    return false;
  fill_small_cells(small_in(leaf, begin), small_cell_count(begin, last), (uint16_t)owner);
  return true;
}

#endif
