/* Stands in for the malloc family, in front of whichever allocator comes next, and for the C
 * library's functions that allocate for their caller. */
#include "maprt/adaptors/allocators/allocator.h"

#include "maprt/binding/interpose.h"

#include <string.h>
#include <sys/auxv.h>
#include <wchar.h>

enum { LOADER_SIZE = 256 << 10 };

extern void __lsan_ignore_object(const void *block) __attribute__((weak, visibility("default")));

static bool is_ready, program_has_malloc;
static void get_ready(void);

/* LeakSanitizer forgives the loader's blocks by who called it, and that is now us. */
static SLOW_PATH void excuse_loader(const void *block, const void *caller) {
  if ((uintptr_t)caller - getauxval(AT_BASE) < LOADER_SIZE) __lsan_ignore_object(block);
}

static FAST_PATH void note(const void *block, size_t size, const void *caller, uint32_t context) {
  if (UNLIKELY(!LOAD(is_ready))) get_ready();
  if (UNLIKELY(__lsan_ignore_object)) excuse_loader(block, caller);
  heap_allocated(block, size, caller, context);
}

#define ALLOCATE(name, parameters, arguments, size)                                                \
  STAND_IN(void *, name, parameters) {                                                             \
    return ALLOCATING(note, CALLER, REAL(name) arguments, size);                                   \
  }

ALLOCATE(malloc, (size_t size), (size), size)
ALLOCATE(calloc, (size_t count, size_t size), (count, size), (count * size))
ALLOCATE(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATE(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATE(valloc, (size_t size), (size), size)
ALLOCATE(pvalloc, (size_t size), (size), size)

static SLOW_PATH void get_ready(void) {
  if (IS_GLIBCS(malloc)) heap_header_size = sizeof(size_t);
  program_has_malloc = interpose_program_defines("malloc");
  STORE(is_ready, true);
}

STAND_IN(void, free, (void *block)) { FREEING(block, REAL(free)(block)); }

STAND_IN(void *, realloc, (void *old, size_t size)) {
  return REALLOCATING(note, CALLER, old, REAL(realloc)(old, size), size);
}

STAND_IN(int, posix_memalign, (void **block, size_t alignment, size_t size)) {
  int error;
  ALLOCATING(note, CALLER, (error = REAL(posix_memalign)(block, alignment, size)) ? NULL : *block,
             size);
  return error;
}

/* The rest call `malloc` by its public name. Where that is the program's, nobody sees the `free`.
 */
static bool goes_to_program(void) {
  if (!LOAD(is_ready)) get_ready();
  return program_has_malloc;
}

STAND_IN(void *, reallocarray, (void *old, size_t count, size_t size)) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || goes_to_program())
    return REAL(reallocarray)(old, count, size);
  return REALLOCATING(note, CALLER, old, REAL(reallocarray)(old, count, size), bytes);
}

#define DUPLICATE(name, parameters, arguments, size)                                               \
  STAND_IN(void *, name, parameters) {                                                             \
    if (goes_to_program()) return REAL(name) arguments;                                            \
    return ALLOCATING(note, CALLER, REAL(name) arguments, size);                                   \
  }

DUPLICATE(strdup, (const char *text), (text), strlen(result) + 1)
DUPLICATE(__strdup, (const char *text), (text), strlen(result) + 1)
DUPLICATE(strndup, (const char *text, size_t limit), (text, limit), strlen(result) + 1)
DUPLICATE(__strndup, (const char *text, size_t limit), (text, limit), strlen(result) + 1)
DUPLICATE(wcsdup, (const wchar_t *text), (text), (wcslen(result) + 1) * sizeof *text)
