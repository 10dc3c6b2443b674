/* Wraps the ways into an allocator that do not lead through `malloc`: its `operator new`, and the
 * functions of its own. Each caller reaches the one that the loader gave it. */
#include "maprt/adaptors/allocator.h"
#include "maprt/binding.h"
#include "maprt/interpose.h"

#include <string.h>
#include <unwind.h>

HIDDEN _Unwind_Reason_Code allocator_unwound(int version, _Unwind_Action actions);

/* The wrappers' personality routine. A cleanup in C would make every process load libgcc_s. */
_Unwind_Reason_Code allocator_unwound(int version, _Unwind_Action actions) {
  (void)version;
  if (actions & _UA_CLEANUP_PHASE) heap_leave(0);
  return _URC_CONTINUE_UNWIND;
}

/* All these functions take up to four integers or pointers. The real function is named as the
 * caller, since a block from libstdc++'s `operator new` has that as its caller too. */
#define WRAPPER(name, result)                                                                      \
  static void *name(void *a, void *b, void *c, void *d) {                                          \
    __auto_type real = BOUND(binding_called, name);                                                \
    __asm__(".cfi_personality 0x1b, allocator_unwound"); /* a 32-bit relative address */           \
    return result;                                                                                 \
  }
#define CALL real(a, b, c, d)
#define OPERATOR(size)                                                                             \
  ALLOCATING(heap_allocated_elsewhere, (const char *)real + 1, CALL, (size_t)(size))
#define NEW(size) ALLOCATING(heap_allocated_elsewhere, CALLER, CALL, (size_t)(size))
#define RESIZE(old, size) REALLOCATING(heap_allocated_elsewhere, CALLER, old, CALL, (size_t)(size))

WRAPPER(operator_new, OPERATOR(a))
WRAPPER(size_first, NEW(a))
WRAPPER(size_second, NEW(b))
WRAPPER(product_first, NEW((size_t)a *(size_t)b))
WRAPPER(product_second, NEW((size_t)b *(size_t)c))
WRAPPER(resize, RESIZE(a, b))
WRAPPER(resize_to_product, RESIZE(a, (size_t)b *(size_t)c))
WRAPPER(resize_second, RESIZE(b, c))

static int place_first(void **block, size_t alignment, size_t size) {
  __auto_type real = BOUND(binding_called, place_first);
  int error;
  ALLOCATING(heap_allocated_elsewhere, CALLER,
             (error = real(block, alignment, size)) ? NULL : *block, size);
  return error;
}

/* jemalloc's xallocx, which returns the size that it could give the block where it is. */
static size_t resize_in_place(void *block, size_t size, size_t extra, int flags) {
  __auto_type real = BOUND(binding_called, resize_in_place);
  size_t got = 0;
  REALLOCATING(heap_allocated_elsewhere, CALLER, block,
               (got = real(block, size, extra, flags), block), lesser(got, size + extra));
  return got;
}

static void release(void *block, void *b, void *c, void *d) {
  __auto_type real = BOUND(binding_called, release);
  FREEING(block, real(block, b, c, d));
}

/* Names have a space on each side. */
static const struct shape {
  void *wrapper;
  const char *names;
} shapes[] = {
    {(void *)size_first,
     " malloc malloc_skip_new_handler mallocx valloc pvalloc malloc_small zalloc zalloc_small "
     "malloc_aligned malloc_aligned_at zalloc_aligned zalloc_aligned_at aligned_malloc new "
     "newarray "
     "new_nothrow newarray_nothrow new_aligned newarray_aligned new_aligned_nothrow "
     "newarray_aligned_nothrow 15allocate_memoryEm 22cache_aligned_allocateEm "},
    {(void *)size_second, " memalign aligned_alloc heap_malloc heap_zalloc heap_malloc_small "
                          "heap_malloc_aligned heap_zalloc_aligned heap_alloc_new "},
    {(void *)product_first, " calloc mallocn calloc_aligned calloc_aligned_at new_n "},
    {(void *)product_second, " heap_calloc heap_mallocn heap_calloc_aligned heap_alloc_new_n "},
    {(void *)resize, " realloc rallocx rezalloc realloc_aligned realloc_aligned_at "
                     "rezalloc_aligned aligned_realloc new_realloc expand "},
    {(void *)resize_to_product, " reallocn reallocarray recalloc recalloc_aligned new_reallocn "},
    {(void *)resize_second, " heap_realloc heap_rezalloc heap_realloc_aligned "},
    {(void *)place_first, " posix_memalign "},
    {(void *)resize_in_place, " xallocx "},
    {(void *)release,
     " free cfree dallocx sdallocx free_sized free_aligned_sized free_size free_aligned "
     "free_size_aligned aligned_free delete deletearray delete_sized deletearray_sized "
     "delete_nothrow deletearray_nothrow delete_aligned deletearray_aligned delete_sized_aligned "
     "deletearray_sized_aligned delete_aligned_nothrow deletearray_aligned_nothrow "
     "17deallocate_memoryEPv 24cache_aligned_deallocateEPv "},
};

/* A library is known by a function that no other would have. */
static const struct allocator {
  const char *prefix, *mark;
} allocators[] = {
    {"je_", "je_mallctl"},
    {"tc_", "tc_version"},
    {"mi_", "mi_version"},
    {"scalable_", "scalable_allocation_mode"},
    {"_ZN3tbb6detail2r1", "TBB_runtime_version"},
    {"", "mallctl"},
};

enum { ALLOCATORS = sizeof allocators / sizeof *allocators };

static bool is_loaded[ALLOCATORS], is_new_replaced;

static void *shape_of(const char *name) {
  for (size_t i = 0; *name && i < sizeof shapes / sizeof *shapes; i++)
    for (const char *at = shapes[i].names; (at = strstr(at + 1, name));)
      if (at[-1] == ' ' && at[strlen(name)] == ' ') return shapes[i].wrapper;
  return NULL;
}

/* The runtime has `malloc` too, and is no allocator. */
static bool is_only_theirs(const char *name, const char *mark) {
  bool is_found = false;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
    struct dynamic module;
    if (!dynamic_read_map(&module, map) || !dynamic_find(&module, name)) continue;
    if (!dynamic_find(&module, mark)) return false;
    is_found = true;
  }
  return is_found;
}

/* The standard forms have only a size, an alignment and `nothrow` after the size or the block. A
 * placement form is the program's own business. */
static void *wrapper_of_operator(const char *name) {
  const char *rest;
  void *wrapper = NULL;
  if ((rest = dynamic_after(name, "_Znwm")) || (rest = dynamic_after(name, "_Znam"))) {
    wrapper = (void *)operator_new;
  } else if ((rest = dynamic_after(name, "_ZdlPv")) || (rest = dynamic_after(name, "_ZdaPv"))) {
    wrapper = (void *)release;
    rest += *rest == 'm';
  }
  if (!wrapper) return NULL;
  const char *aligned = dynamic_after(rest, "St11align_val_t");
  if (aligned) rest = aligned;
  return !*rest || strcmp(rest, "RKSt9nothrow_t") == 0 ? wrapper : NULL;
}

static void *wrapper_for(const struct reference *reference) {
  void *wrapper = is_new_replaced ? wrapper_of_operator(reference->name) : NULL;
  for (size_t i = 0; !wrapper && i < ALLOCATORS; i++) {
    const char *rest = is_loaded[i] ? dynamic_after(reference->name, allocators[i].prefix) : NULL;
    void *shape = rest && *rest != '_' ? shape_of(rest) : NULL;
    if (shape && is_only_theirs(reference->name, allocators[i].mark)) wrapper = shape;
  }
  return wrapper;
}

/* The C++ library's `operator new` calls `malloc`, and the executable's is mostly called directly.
 */
static int look_for_allocators(struct dl_phdr_info *info, size_t size, void *is_any) {
  (void)size;
  struct dynamic module;
  if (!*info->dlpi_name || !dynamic_read(&module, info)) return 0;
  for (size_t i = 0; i < ALLOCATORS; i++)
    if (dynamic_find(&module, allocators[i].mark)) *(bool *)is_any = is_loaded[i] = true;
  if ((dynamic_find(&module, "_Znwm") || dynamic_find(&module, "_Znam")) &&
      !dynamic_find(&module, "_ZSt15set_new_handlerPFvvE") && !interpose_program_defines("_Znwm"))
    *(bool *)is_any = is_new_replaced = true;
  return 0;
}

static int count_loads(struct dl_phdr_info *first, size_t size, void *loads) {
  (void)size;
  *(unsigned long long *)loads = first->dlpi_adds;
  return 1;
}

void allocators_bind_modules(void) {
  static struct binder binder = {.wrapper_for = wrapper_for, .takes_defined = true};
  unsigned long long loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  if (loads == binder.loads_seen) return;
  bool is_any = false;
  dl_iterate_phdr(look_for_allocators, &is_any);
  if (is_any) bind_new_modules(&binder);
  binder.loads_seen = loads;
}
