/* The address map: which owner, a 16-bit number, has the byte at an address. Zero is nobody.
 *
 * Shadow memory has a level for each class of size, so that neither adding a block nor finding one
 * takes a lock or a search. A removed block is still found until a newer one takes its place. */
#ifndef PARLANCE_MAPRT_SHADOW_SHADOW_H
#define PARLANCE_MAPRT_SHADOW_SHADOW_H

#include "maprt/os/system.h"

/* Blocks under this size are kept to 16 bytes and without their size; all others to the byte. */
enum { SHADOW_SMALL_LIMIT = 512 };

struct shadow_block {
  uint32_t owner;
  size_t size; /* zero for a small block */
};

/* Where a block lies. A small one has an owner and no size. */
struct extent {
  uintptr_t begin;
  size_t size;
  uint32_t owner;
};

/* Both return false if there was no room. */
bool shadow_add(uintptr_t begin, size_t size, uint32_t owner);
/* Keeps a small block to the byte, too. It stays until it is erased. */
bool shadow_add_exactly(uintptr_t begin, size_t size, uint32_t owner);

/* Ends the life of the block that starts here, if it is not a small one. */
struct shadow_block shadow_remove(uintptr_t begin);
/* Forgets all blocks in a range. */
void shadow_erase(uintptr_t begin, size_t size);
uint32_t shadow_find(uintptr_t address);

/* Suballocations lie over blocks, and hide them from `shadow_find`. None may overlap another. */
bool shadow_add_suballocation(struct extent block);
void shadow_remove_suballocation(struct extent block);
/* The first suballocation that meets the range. It has no owner if there is none. */
struct extent shadow_first_suballocation(uintptr_t begin, uintptr_t end);
/* Slower than `shadow_find`, and blind to suballocations. */
struct extent shadow_extent(uintptr_t address);

#endif
