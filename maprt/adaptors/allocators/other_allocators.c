/* Wraps the ways into an allocator that do not lead through `malloc`'s stand-in: its `operator
 * new`, the functions of its own, and all of one that is linked into the executable. Each caller
 * reaches the function that it would have reached. */
#include "maprt/adaptors/allocators/allocator.h"
#include "maprt/binding/binding.h"
#include "maprt/binding/direct_calls.h"
#include "maprt/binding/interpose.h"

#include <string.h>
#include <unwind.h>

HIDDEN _Unwind_Reason_Code allocator_unwound(int version, _Unwind_Action actions);

/* The wrappers' personality routine. A cleanup in C would make every process load libgcc_s. */
_Unwind_Reason_Code allocator_unwound(int version, _Unwind_Action actions) {
  (void)version;
  if (actions & _UA_CLEANUP_PHASE) heap_leave(0);
  return _URC_CONTINUE_UNWIND;
}

struct wrapper {
  void *for_binding;
  direct_wrapper *for_direct_calls;
};

/* All these functions take up to four integers or pointers. */
#define WRAPPER(name, result)                                                                      \
  static void *name##_for(void *a, void *b, void *c, void *d, void *real, const void *caller) {    \
    (void)caller;                                                                                  \
    SET_PERSONALITY(allocator_unwound);                                                            \
    return result;                                                                                 \
  }                                                                                                \
  static void *name##_bound(void *a, void *b, void *c, void *d) {                                  \
    return name##_for(a, b, c, d, PEEK(binding_called->next), CALLER);                             \
  }                                                                                                \
  static const struct wrapper name = {(void *)name##_bound, name##_for};
#define CALL ((void *(*)(void *, void *, void *, void *))real)(a, b, c, d)
#define PRODUCT(one, other) ((size_t)(one) * (size_t)(other))
#define NEW(asker, call, size) ALLOCATING(heap_allocated_elsewhere, asker, call, (size_t)(size))
#define RESIZE(old, call, size)                                                                    \
  REALLOCATING(heap_allocated_elsewhere, caller, old, call, (size_t)(size))

/* A block from libstdc++'s operator has the operator as the caller of `malloc`, and so has this. */
WRAPPER(operator_new, NEW((const char *)real + 1, CALL, a))
WRAPPER(size_first, NEW(caller, CALL, a))
WRAPPER(size_second, NEW(caller, CALL, b))
WRAPPER(product_first, NEW(caller, CALL, PRODUCT(a, b)))
WRAPPER(product_second, NEW(caller, CALL, PRODUCT(b, c)))
WRAPPER(resize, RESIZE(a, CALL, b))
WRAPPER(resize_to_product, RESIZE(a, CALL, PRODUCT(b, c)))
WRAPPER(resize_second, RESIZE(b, CALL, c))
WRAPPER(place_first, __extension__({
          void *error;
          (void)NEW(caller, (int)(intptr_t)(error = CALL) ? NULL : *(void **)a, c);
          error;
        }))
/* jemalloc's xallocx returns the size that it could give the block where it is. */
WRAPPER(resize_in_place, __extension__({
          void *got;
          (void)RESIZE(a, (got = CALL, a), lesser((size_t)got, (size_t)b + (size_t)c));
          got;
        }))
WRAPPER(release, __extension__({
          FREEING(a, CALL);
          NULL;
        }))

static const struct shape {
  const struct wrapper *wrapper;
  const char *names;
} shapes[] = {
    {&size_first,
     "malloc malloc_skip_new_handler mallocx valloc pvalloc malloc_small zalloc zalloc_small "
     "malloc_aligned malloc_aligned_at zalloc_aligned zalloc_aligned_at aligned_malloc "
     "new newarray new_nothrow newarray_nothrow new_aligned newarray_aligned new_aligned_nothrow "
     "newarray_aligned_nothrow 15allocate_memoryEm 22cache_aligned_allocateEm"},
    {&size_second, "memalign aligned_alloc heap_malloc heap_zalloc heap_malloc_small "
                   "heap_malloc_aligned heap_zalloc_aligned heap_alloc_new"},
    {&product_first, "calloc mallocn calloc_aligned calloc_aligned_at new_n"},
    {&product_second, "heap_calloc heap_mallocn heap_calloc_aligned heap_alloc_new_n"},
    {&resize, "realloc rallocx rezalloc realloc_aligned realloc_aligned_at "
              "rezalloc_aligned aligned_realloc new_realloc expand"},
    {&resize_to_product, "reallocn reallocarray recalloc recalloc_aligned new_reallocn"},
    {&resize_second, "heap_realloc heap_rezalloc heap_realloc_aligned"},
    {&place_first, "posix_memalign"},
    {&resize_in_place, "xallocx"},
    {&release,
     "free cfree dallocx sdallocx free_sized free_aligned_sized free_size free_aligned "
     "free_size_aligned aligned_free delete deletearray delete_sized deletearray_sized "
     "delete_nothrow deletearray_nothrow delete_aligned deletearray_aligned delete_sized_aligned "
     "deletearray_sized_aligned delete_aligned_nothrow deletearray_aligned_nothrow "
     "17deallocate_memoryEPv 24cache_aligned_deallocateEPv"},
};

/* A library is known by a function that no other would have. */
static const struct allocator {
  const char *prefix, *signature;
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

static const struct wrapper *shape_of(const char *name) {
  for (size_t i = 0; *name && i < sizeof shapes / sizeof *shapes; i++)
    if (text_is_listed(name, shapes[i].names)) return shapes[i].wrapper;
  return NULL;
}

/* The runtime has `malloc` too, and is no allocator. */
static bool is_only_theirs(const char *name, const char *signature) {
  bool is_found = false;
  for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
    struct dynamic module;
    if (!dynamic_read_map(&module, map) || !dynamic_find(&module, name)) continue;
    if (!dynamic_find(&module, signature)) return false;
    is_found = true;
  }
  return is_found;
}

/* The standard forms have only a size, an alignment and `nothrow` after the size or the block. A
 * placement form is the program's own business. */
static const struct wrapper *wrapper_of_operator(const char *name) {
  const char *rest;
  const struct wrapper *wrapper = NULL;
  if ((rest = text_after(name, "_Znwm")) || (rest = text_after(name, "_Znam"))) {
    wrapper = &operator_new;
  } else if ((rest = text_after(name, "_ZdlPv")) || (rest = text_after(name, "_ZdaPv"))) {
    wrapper = &release;
    rest += *rest == 'm';
  }
  if (!wrapper) return NULL;
  const char *aligned = text_after(rest, "St11align_val_t");
  if (aligned) rest = aligned;
  return !*rest || strcmp(rest, "RKSt9nothrow_t") == 0 ? wrapper : NULL;
}

static const struct wrapper *wrapper_of_standard(const char *name) {
  return *name == '_' ? wrapper_of_operator(name) : shape_of(name);
}

#define FORMS(start)                                                                               \
  start, start "RKSt9nothrow_t", start "St11align_val_t", start "St11align_val_tRKSt9nothrow_t"

/* An executable exports these if it defines them, since they replace the libraries'. */
static const char *const standard_names[] = {"malloc",
                                             "calloc",
                                             "realloc",
                                             "free",
                                             "aligned_alloc",
                                             "memalign",
                                             "posix_memalign",
                                             "valloc",
                                             FORMS("_Znwm"),
                                             FORMS("_Znam"),
                                             FORMS("_ZdlPv"),
                                             FORMS("_ZdaPv"),
                                             "_ZdlPvm",
                                             "_ZdaPvm",
                                             "_ZdlPvmSt11align_val_t",
                                             "_ZdaPvmSt11align_val_t"};

_Static_assert(sizeof standard_names / sizeof *standard_names <= MAX_WRAPPED_FUNCTIONS,
               "all have room");

static const char *programs_names[MAX_WRAPPED_FUNCTIONS];
static unsigned programs_count;

/* An allocator that is linked into the executable. A sanitizer's is left alone. */
static int wrap_programs_allocator(struct dl_phdr_info *first, size_t size, void *unused) {
  (void)size, (void)unused;
  struct wrapped_function functions[MAX_WRAPPED_FUNCTIONS];
  struct dynamic program;
  if (!dynamic_read(&program, first) || !dynamic_find(&program, "malloc") ||
      dynamic_find(&program, "__interceptor_malloc"))
    return 1;
  for (size_t i = 0; i < sizeof standard_names / sizeof *standard_names; i++) {
    const struct wrapper *wrapper = wrapper_of_standard(standard_names[i]);
    void *function = dynamic_find(&program, standard_names[i]);
    if (!function) continue;
    functions[programs_count] =
        (struct wrapped_function){wrapper->for_direct_calls, function, wrapper != &release};
    programs_names[programs_count++] = standard_names[i];
  }
  direct_calls_wrap(first, functions, programs_count);
  return 1;
}

static void *wrapper_for(const struct reference *reference) {
  const struct wrapper *wrapper = is_new_replaced ? wrapper_of_operator(reference->name) : NULL;
  for (size_t i = 0; !wrapper && i < programs_count; i++)
    if (strcmp(reference->name, programs_names[i]) == 0)
      wrapper = wrapper_of_standard(reference->name);
  for (size_t i = 0; !wrapper && i < ALLOCATORS; i++) {
    const char *rest = is_loaded[i] ? text_after(reference->name, allocators[i].prefix) : NULL;
    const struct wrapper *shape = rest && *rest != '_' ? shape_of(rest) : NULL;
    if (shape && is_only_theirs(reference->name, allocators[i].signature)) wrapper = shape;
  }
  return wrapper ? wrapper->for_binding : NULL;
}

/* The C++ library's `operator new` calls `malloc`, and the executable's is mostly called directly.
 */
static int look_for_allocators(struct dl_phdr_info *info, size_t size, void *is_any) {
  (void)size;
  struct dynamic module;
  if (!*info->dlpi_name || !dynamic_read(&module, info)) return 0;
  for (size_t i = 0; i < ALLOCATORS; i++)
    if (dynamic_find(&module, allocators[i].signature)) *(bool *)is_any = is_loaded[i] = true;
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
  if (!binder.loads_seen) dl_iterate_phdr(wrap_programs_allocator, NULL);
  bool is_any = programs_count > 0;
  dl_iterate_phdr(look_for_allocators, &is_any);
  if (is_any) bind_new_modules(&binder);
  binder.loads_seen = loads;
}
