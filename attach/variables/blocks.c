/* glibc's allocator keeps each block's size in front of it. Without that, a block is taken to reach
 * as far as its mapping does. */
#include "attach/variables/blocks.h"

#include "attach/target/mappings.h"
#include "attach/target/memory.h"

enum { HEADER = 16, SMALLEST_CHUNK = 32, PREVIOUS_IS_USED = 1, IS_MAPPED = 2, FLAGS = 7 };
/* A program that aligns a block by hand moves its pointer on by less than this. */
enum { LARGEST_ALIGNMENT = 64, ADDRESS_BITS = 47 };

static bool is_size_in_heap(uint64_t word) {
  return word >= HEADER && !(word >> ADDRESS_BITS) && !(word & (IS_MAPPED | HEADER / 2));
}

/* Data may look like a header, and hardly like three in a row. The last chunk ends a page. */
static uint64_t size_of_chunk(uint64_t begin) {
  uint64_t word = memory_word(begin - sizeof word), size = word & ~(uint64_t)FLAGS;
  if (begin % HEADER || size < SMALLEST_CHUNK) return 0;
  if ((word & FLAGS) == IS_MAPPED) {
    uint64_t padding = memory_word(begin - HEADER), last;
    bool fits =
        (begin - HEADER - padding) % SYSTEM_PAGE == 0 && (size + padding) % SYSTEM_PAGE == 0;
    return fits && memory_read(begin + size - HEADER - sizeof last, &last, sizeof last)
               ? size - HEADER
               : 0;
  }
  uint64_t next = is_size_in_heap(word) ? memory_word(begin + size - sizeof word) : 0;
  if (!is_size_in_heap(next) || !(next & PREVIOUS_IS_USED)) return 0;
  uint64_t after = begin + size + (next & ~(uint64_t)FLAGS);
  bool goes_on =
      (after - HEADER) % SYSTEM_PAGE == 0 || is_size_in_heap(memory_word(after - sizeof word));
  return goes_on ? size - sizeof word : 0;
}

static bool has_other_allocator(void) {
  static unsigned seen;
  static bool has;
  for (; seen < binaries->len; seen++) {
    struct binary *binary = binaries->pdata[seen];
    has |= binary != binary_named("libc.") && binary != binary_named("libc-") &&
           binary != binary_named("ld-") &&
           module_has_symbol(binary->module, "malloc", SYMBOL_IS_FUNCTION) &&
           !module_has_symbol(binary->module, "malloc", SYMBOL_IS_IMPORTED);
  }
  return has;
}

/* A parameter may point anywhere into its caller's array. */
static struct block open_block(const struct pointer *pointer) {
  const struct mapping *mapping = mapping_at(pointer->value);
  if (!mapping || pointer->holder->is_parameter || !pointer->leads_to_elements ||
      binary_at(pointer->value) || g_str_equal(mapping->path, "[stack]"))
    return (struct block){0};
  bool may_start = has_other_allocator()
                       ? pointer->value % HEADER == 0
                       : pointer->value % SYSTEM_PAGE == 0 && !g_str_equal(mapping->path, "[heap]");
  return may_start ? (struct block){pointer->value, mapping->end - pointer->value, true}
                   : (struct block){0};
}

/* The allocator rounds a size up, so that the last few bytes are no element. */
static struct block whole_elements(const struct pointer *pointer, uint64_t size) {
  uint64_t element = pointer->leads_to_elements ? type_target(pointer->holder->type)->size : 0;
  if (element && size >= element) size -= size % element;
  return (struct block){pointer->value, size, false};
}

struct block block_at(const struct pointer *pointer) {
  uint64_t value = pointer->value;
  if (pointer->size) return (struct block){value, pointer->size, false};
  if (pointer->end > value && !((pointer->end - value) >> ADDRESS_BITS))
    return (struct block){value, pointer->end - value, false};
  uint64_t most_moved = value % (HEADER * 2) == 0 ? LARGEST_ALIGNMENT : 0;
  for (uint64_t moved = 0; moved <= most_moved && !has_other_allocator(); moved += HEADER) {
    uint64_t size = size_of_chunk(value - moved);
    if (size > moved && (!moved || (size > SYSTEM_PAGE && !pointer->holder->is_parameter)))
      return whole_elements(pointer, size - moved);
  }
  return open_block(pointer);
}
