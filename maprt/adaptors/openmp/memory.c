/* Reports the blocks of OpenMP's allocators, which the `allocate` directive and clause use too. */
#include "maprt/adaptors/allocators/allocator.h"
#include "maprt/adaptors/openmp/openmp.h"
#include "maprt/uninstrumented/constructs.h"

/* All these functions take up to five integers or pointers. */
#define PARAMETERS (void *a, void *b, void *c, void *d, void *e)
#define CALL(name) ONWARD(call, name)(a, b, c, d, e)

#define ALLOCATOR(name, note, size)                                                                \
  OPENMP_WRAPPER(FOR_BOTH, void *, name, PARAMETERS) {                                             \
    struct openmp_call call = openmp_call();                                                       \
    return ALLOCATING(note, CALLER, CALL(name), (size_t)size);                                     \
  }
#define REALLOCATOR(name, old, size)                                                               \
  OPENMP_WRAPPER(FOR_BOTH, void *, name, PARAMETERS) {                                             \
    struct openmp_call call = openmp_call();                                                       \
    return REALLOCATING(heap_allocated_elsewhere, CALLER, old, CALL(name), (size_t)size);          \
  }
#define DEALLOCATOR(name, block)                                                                   \
  OPENMP_WRAPPER(FOR_BOTH, void, name, PARAMETERS) {                                               \
    struct openmp_call call = openmp_call();                                                       \
    FREEING(block, CALL(name));                                                                    \
  }

/* The compiler calls for the memory of a local variable, which probes name as they do any other. */
static void note_variable(const void *block, size_t size, const void *caller, uint32_t context) {
  const struct thread *thread = runtime_enter();
  if (!thread) return;
  bool is_probed = construct_is_in_probed_code((uintptr_t)caller - 1);
  if (is_probed && size) arrays_extend_stack(thread, (uintptr_t)block, size);
  runtime_leave();
  if (!is_probed) heap_allocated_elsewhere(block, size, caller, context);
}

/* Returns the block if it is the heap's to forget. */
static const void *forget_variable(const void *block) {
  ENTERED thread = block ? runtime_enter() : NULL;
  return thread && arrays_retract_stack((uintptr_t)block) ? NULL : block;
}

ALLOCATOR(GOMP_alloc, note_variable, b)
OPENMP_ALIAS(FOR_LLVM, __kmpc_alloc, GOMP_alloc);
ALLOCATOR(__kmpc_aligned_alloc, note_variable, c)
DEALLOCATOR(GOMP_free, forget_variable(a))
DEALLOCATOR(__kmpc_free, forget_variable(b))

ALLOCATOR(omp_alloc, heap_allocated_elsewhere, a)
OPENMP_ALIAS(FOR_LLVM, kmp_malloc, omp_alloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_malloc, omp_alloc);
OPENMP_ALIAS(FOR_LLVM, kmp_aligned_malloc, omp_alloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_aligned_malloc, omp_alloc);
ALLOCATOR(omp_aligned_alloc, heap_allocated_elsewhere, b)
ALLOCATOR(omp_calloc, heap_allocated_elsewhere, a *(size_t)b)
OPENMP_ALIAS(FOR_LLVM, kmp_calloc, omp_calloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_calloc, omp_calloc);
ALLOCATOR(omp_aligned_calloc, heap_allocated_elsewhere, b *(size_t)c)
OPENMP_ALIAS(FOR_LLVM, __kmpc_calloc, omp_aligned_calloc);

REALLOCATOR(omp_realloc, a, b)
OPENMP_ALIAS(FOR_LLVM, kmp_realloc, omp_realloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_realloc, omp_realloc);
REALLOCATOR(__kmpc_realloc, b, c)

DEALLOCATOR(omp_free, a)
OPENMP_ALIAS(FOR_LLVM, kmp_free, omp_free);
OPENMP_ALIAS(FOR_LLVM, kmpc_free, omp_free);
