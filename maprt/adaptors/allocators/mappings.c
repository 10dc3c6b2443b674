/* Stands in for the calls that map memory. */
#include "maprt/binding/interpose.h"
#include "maprt/events/files.h"
#include "maprt/events/heap.h"
#include "maprt/sampling/signal_stack.h"

#include <stdarg.h>
#include <sys/mman.h>

/* Shadowing a mapping takes time and memory in proportion, even if it is never touched. */
#define LARGEST_SPARSE_ARRAY ((size_t)16 << 30)

typedef void *mapper(void *, size_t, int, int, int, off_t);

static void *map(mapper *real, void *hint, size_t size, int protection, int flags, int descriptor,
                 off_t offset, const void *caller) {
  bool is_array = protection != PROT_NONE && !(flags & MAP_STACK) && !heap_is_entered();
  uintptr_t outer = is_array ? heap_enter_for(caller) : heap_enter_with((struct shadow_block){0});
  void *begin = real(hint, size, protection, flags, descriptor, offset);
  heap_leave(outer);
  if (begin == MAP_FAILED) return begin;
  if (size > LARGEST_SPARSE_ARRAY && (protection == PROT_NONE || flags & MAP_NORESERVE))
    return begin;
  if (!is_array)
    heap_reserved(begin, size);
  else
    heap_mapped(begin, size, caller, 0);
  if (is_array && !(flags & MAP_ANONYMOUS)) file_mapped(descriptor, begin);
  return begin;
}

STAND_IN(void *, mmap,
         (void *hint, size_t size, int protection, int flags, int descriptor, off_t offset)) {
  return map(REAL(mmap), hint, size, protection, flags, descriptor, offset, CALLER);
}

STAND_IN(void *, mmap64,
         (void *hint, size_t size, int protection, int flags, int descriptor, off_t offset)) {
  return map(REAL(mmap64), hint, size, protection, flags, descriptor, offset, CALLER);
}

STAND_IN(int, munmap, (void *begin, size_t size)) {
  signal_stack_freeing(begin, size);
  uintptr_t outer = heap_enter_with(heap_unmapping(begin, size));
  int result = REAL(munmap)(begin, size);
  heap_leave(outer);
  return result;
}

STAND_IN(void *, mremap, (void *old, size_t old_size, size_t size, int flags, ...)) {
  va_list rest;
  va_start(rest, flags);
  void *target = va_arg(rest, void *);
  va_end(rest);
  struct shadow_block was = heap_unmapping(old, old_size);
  uintptr_t outer = heap_enter_with(was);
  void *begin = REAL(mremap)(old, old_size, size, flags, target);
  heap_leave(outer);
  if (!was.owner) return begin;
  if (begin == MAP_FAILED)
    heap_mapped(old, old_size, CALLER, was.owner);
  else
    heap_mapped(begin, size, CALLER, was.owner);
  return begin;
}
