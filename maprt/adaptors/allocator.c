/* Stands in for the malloc family, in front of whichever allocator comes next. */
#include "maprt/heap.h"
#include "maprt/interpose.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

enum { EARLY_BYTES = 16 << 10, EARLY_ALIGNMENT = 16, LOADER_SIZE = 256 << 10 };

extern void *__libc_malloc(size_t size);
extern void __lsan_ignore_object(const void *block) __attribute__((weak, visibility("default")));

static struct {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  void (*free)(void *);
} next;

/* Looking up the next allocator may itself allocate, from here. */
static _Alignas(EARLY_ALIGNMENT) char early[EARLY_BYTES];
static size_t early_used;

static void *allocate_early(size_t size) {
  if (size >= EARLY_BYTES - early_used) return NULL;
  void *block = early + early_used;
  early_used += (size + EARLY_ALIGNMENT) & -(size_t)EARLY_ALIGNMENT;
  return block;
}

static bool is_early(const void *block) {
  return (uintptr_t)block - (uintptr_t)early < EARLY_BYTES;
}

static OUT_OF_LINE bool find_allocator(void) {
  static volatile bool finding;
  if (finding) return false;
  finding = true;
  next.malloc = NEXT(malloc);
  next.calloc = NEXT(calloc);
  next.realloc = NEXT(realloc);
  if (next.malloc == __libc_malloc) heap_header_size = sizeof(size_t);
  STORE(next.free, NEXT(free));
  return true;
}

static FAST_PATH bool has_allocator(void) { return LIKELY(LOAD(next.free)) || find_allocator(); }

/* LeakSanitizer forgives the loader's blocks by who called it, and that is now us. */
static SLOW_PATH void excuse_loader(const void *block, const void *caller) {
  if (block && (uintptr_t)caller - getauxval(AT_BASE) < LOADER_SIZE) __lsan_ignore_object(block);
}

/* Evaluates a call to the real allocator, on behalf of our own caller. */
#define ALLOCATING(call)                                                                           \
  __extension__({                                                                                  \
    uintptr_t outer = heap_enter_for(CALLER);                                                      \
    __auto_type result = (call);                                                                   \
    heap_leave(outer);                                                                             \
    result;                                                                                        \
  })

static FAST_PATH void *noted(void *block, size_t size, const void *caller) {
  if (UNLIKELY(__lsan_ignore_object)) excuse_loader(block, caller);
  heap_allocated(block, size, caller, 0);
  return block;
}

EXPORTED void *malloc(size_t size) {
  return has_allocator() ? noted(ALLOCATING(next.malloc(size)), size, CALLER)
                         : allocate_early(size);
}

EXPORTED void *calloc(size_t count, size_t size) {
  if (!has_allocator()) return allocate_early(count * size);
  return noted(ALLOCATING(next.calloc(count, size)), count * size, CALLER);
}

EXPORTED void free(void *block) {
  if (!block || is_early(block) || !has_allocator()) return;
  uintptr_t outer = heap_enter_with(heap_freeing(block));
  next.free(block);
  heap_leave(outer);
}

static SLOW_PATH void *move_early(const void *old, size_t size) {
  void *block = malloc(size);
  size_t rest = old ? (size_t)(early + EARLY_BYTES - (const char *)old) : 0;
  if (block && old) memmove(block, old, size < rest ? size : rest);
  return block;
}

EXPORTED void *realloc(void *old, size_t size) {
  if (is_early(old) || !has_allocator()) return move_early(old, size);
  struct shadow_block was = heap_freeing(old);
  uintptr_t outer = was.owner ? heap_enter_with(was) : heap_enter_for(CALLER);
  void *block = next.realloc(old, size);
  heap_leave(outer);
  if (UNLIKELY(__lsan_ignore_object)) excuse_loader(block, CALLER);
  if (block)
    heap_allocated(block, size, CALLER, was.owner);
  else if (size && was.owner)
    heap_allocated(old, was.size, CALLER, was.owner);
  return block;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size) {
  has_allocator();
  int error = ALLOCATING(NEXT(posix_memalign)(block, alignment, size));
  if (!error) noted(*block, size, CALLER);
  return error;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
  has_allocator();
  return noted(ALLOCATING(NEXT(aligned_alloc)(alignment, size)), size, CALLER);
}

EXPORTED void *memalign(size_t alignment, size_t size) {
  has_allocator();
  return noted(ALLOCATING(NEXT(memalign)(alignment, size)), size, CALLER);
}

EXPORTED void *valloc(size_t size) {
  has_allocator();
  return noted(ALLOCATING(NEXT(valloc)(size)), size, CALLER);
}

EXPORTED void *pvalloc(size_t size) {
  has_allocator();
  return noted(ALLOCATING(NEXT(pvalloc)(size)), size, CALLER);
}
